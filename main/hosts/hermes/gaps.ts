// What Countersign does not cover in a profile, even when the plugin is loaded.
import type { Json } from '../../../engine/json.ts';
import { readCronJobs, type CronJob } from './cron.ts';
import type { HermesProfile } from './home.ts';
import { ENABLED, listAt, LOAD_TIMEOUT } from './install.ts';
import { isOn, setting, YES, type Variables } from './settings.ts';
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
function unhookedWork({ script, monitor }: CronJob): string[] {
  const work = script ? [`runs the script ${script}`] : [];
  if (!monitor) return work;
  return [
    ...work,
    'script' in monitor ? `runs the monitor script ${monitor.script}` : 'fetches a monitor URL',
  ];
}

function gapsOfLaterHermes(config: Json): (string | false)[] {
  const hasConnectors = !['tools.connectors', 'tools.connectors.enabled'].some((key) =>
    NO.includes(setting(config, key)),
  );
  return [
    hasConnectors &&
      "Hermes's own connectors are on (tools.connectors.enabled). Their calls are decided here, but use Hermes's sign-ins and not a role's",
    valueAt(config, LOAD_TIMEOUT) !== 0 &&
      'plugins.load_timeout_seconds is not 0, so Hermes carries on without the plugin if it is slow to load',
  ];
}

/** Sentences without their full stop. */
export function findGaps(
  profile: HermesProfile,
  config: Json,
  variables: Variables,
  isLater: boolean,
): string[] {
  const backend = setting(config, 'terminal.backend');
  const allowlisted = listAt(config, ['command_allowlist']).length;
  return [
    ...RISKY_SETTINGS.filter(([key, values]) => values.includes(setting(config, key))).map(
      ([key, , consequence]) => `${key} is ${setting(config, key)}, so ${consequence}`,
    ),
    ['', 'smart'].includes(setting(config, 'approvals.mode')) &&
      'approvals.mode is smart, so a model can approve the commands that Hermes flags as dangerous',
    isOn(variables, 'HERMES_YOLO_MODE') && `HERMES_YOLO_MODE is on in .env, so every session ${SKIPS_PROMPT}`,
    allowlisted > 0 && "command_allowlist lets some dangerous commands past Hermes's own prompt",
    variables.get('ARCADE_API_KEY') &&
      'ARCADE_API_KEY is still in .env, where an agent can read it and call Arcade past the gate',
    !['', 'local'].includes(backend) &&
      `terminal.backend is ${backend}, but Countersign judges paths on this computer's disk`,
    ...(isLater ? gapsOfLaterHermes(config) : []),
    ...REPLACED_PLUGINS.filter((name) => listAt(config, ENABLED).includes(name)).map(
      (name) => `The ${name} plugin is still enabled, and decides calls by its own rules too`,
    ),
    ...readCronJobs(profile)
      .filter((job) => job.enabled)
      .flatMap((job) =>
        unhookedWork(job).map((work) => `The cron job "${job.name}" ${work}, outside every hook`),
      ),
  ].filter((gap): gap is string => Boolean(gap));
}
