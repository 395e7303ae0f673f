// What Countersign does not cover in a profile, even when the plugin is loaded.
import type { Json } from '../../../engine/json.ts';
import { ENABLED, listAt, LOAD_TIMEOUT, setting, YES, type ProfileSettings } from './config.ts';
import { readCronJobs, type CronJob } from './cron.ts';
import type { HermesProfile } from './home.ts';
import { valueAt } from './yaml-edit.ts';

const NO = ['0', 'false', 'no', 'off'];
const APPROVES = ['approve', 'off', 'allow', 'yes'];
const SKIPS_PROMPT = 'runs the commands that Hermes flags as dangerous without asking';

const RISKY_SETTINGS: [key: string, values: string[], consequence: string][] = [
  ['approvals.mode', ['off', 'false', 'no'], `every session ${SKIPS_PROMPT}`],
  ['approvals.cron_mode', APPROVES, `a cron job ${SKIPS_PROMPT}`],
  ['approvals.single_query_mode', APPROVES, `a single query ${SKIPS_PROMPT}`],
  ['approvals.unattended_mode', APPROVES, `a webhook or API session ${SKIPS_PROMPT}`],
  ['delegation.subagent_auto_approve', YES, `a subagent ${SKIPS_PROMPT}`],
  ['model.openai_runtime', ['codex_app_server'], "Codex runs its own tools, outside Hermes's hooks"],
];
const REPLACED_PLUGINS = ['arcade-for-hermes', 'mandate'];

/** A monitor's address is not shown, because it may hold a secret. */
function* unhookedWork({ script, monitor }: CronJob): Generator<string> {
  if (script) yield `runs the script ${script}`;
  if (monitor) yield monitor.script ? `runs the monitor script ${monitor.script}` : 'fetches a monitor URL';
}

function* gapsOfLaterHermes(config: Json): Generator<string> {
  if (!['tools.connectors', 'tools.connectors.enabled'].some((key) => NO.includes(setting(config, key))))
    yield "Hermes's own connectors are on (tools.connectors.enabled). Their calls are decided here, but use Hermes's sign-ins and not a role's";
  if (valueAt(config, LOAD_TIMEOUT) !== 0)
    yield 'plugins.load_timeout_seconds is not 0, so Hermes carries on without the plugin if it is slow to load';
}

/** Gives sentences without their full stop. */
export function* findGaps(
  profile: HermesProfile,
  { config, variables }: ProfileSettings,
  isLater: boolean,
): Generator<string> {
  for (const [key, values, consequence] of RISKY_SETTINGS)
    if (values.includes(setting(config, key))) yield `${key} is ${setting(config, key)}, so ${consequence}`;
  if (['', 'smart'].includes(setting(config, 'approvals.mode')))
    yield 'approvals.mode is smart, so a model can approve the commands that Hermes flags as dangerous';
  if (YES.includes(variables.get('HERMES_YOLO_MODE') ?? ''))
    yield `HERMES_YOLO_MODE is on in .env, so every session ${SKIPS_PROMPT}`;
  if (listAt(config, ['command_allowlist']).length > 0)
    yield "command_allowlist lets some dangerous commands past Hermes's own prompt";
  if (variables.get('ARCADE_API_KEY'))
    yield 'ARCADE_API_KEY is still in .env, where an agent can read it and call Arcade past the gate';
  const backend = setting(config, 'terminal.backend');
  if (!['', 'local'].includes(backend))
    yield `terminal.backend is ${backend}, but Countersign judges paths on this computer's disk`;
  if (isLater) yield* gapsOfLaterHermes(config);
  for (const name of REPLACED_PLUGINS.filter((plugin) => listAt(config, ENABLED).includes(plugin)))
    yield `The ${name} plugin is still enabled, and decides calls by its own rules too`;
  for (const job of readCronJobs(profile).filter(({ enabled }) => enabled))
    for (const work of unhookedWork(job)) yield `The cron job "${job.name}" ${work}, outside every hook`;
}
