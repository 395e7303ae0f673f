// What every host with a hook has: its badge, the commands that install and remove the hook, and its status.
import { Refusal } from '../../../engine/errors.ts';
import type { Policy } from '../../../engine/policy/policy.ts';
import type { Badges } from '../../gate/badges.ts';
import type { Handlers } from '../../gate/command.ts';
import type { Events } from '../../gate/events.ts';
import type { Feature } from '../../gate/feature.ts';
import type { AnswerHook } from '../../gate/hooks/hook-run.ts';
import type { HostAdapter } from '../../gate/host-adapter.ts';
import type { Receipts } from '../../gate/receipts/receipts.ts';
import type { Store } from '../../gate/store/store.ts';
import { HOOK_HOSTS, type HookHost } from '../../protocol/hooks.ts';
import { COVERAGE_WORDS } from '../../protocol/wording/host-coverage.ts';
import type { Clock } from '../../system/clock.ts';
import { orUndefined } from '../../system/or-undefined.ts';
import type { Environment } from '../../system/paths.ts';
import { hookBadge } from './badge.ts';
import { writeHookScript } from './hook-script.ts';
import { HookReports } from './reports.ts';
import { hostStatus, type HostSetup } from './status.ts';

export interface HostParts {
  env: Environment;
  /** The data folder. */
  home: string;
  store: Store;
  badges: Badges;
  receipts: Receipts;
  events: Events;
  clock: Clock;
  policy: { readonly current: Policy };
}

type CommandsOf<Host extends HookHost> = Required<
  Pick<Handlers, `${(typeof HOOK_HOSTS)[Host]['topic']}.${'status' | 'install' | 'uninstall'}`>
>;

export function hookedHost<Host extends HookHost>(
  parts: HostParts,
  host: Host,
  adapter: HostAdapter,
  setup: HostSetup,
  answer: AnswerHook,
) {
  const { home, store, badges, receipts, events, clock, policy } = parts;
  const { title, topic, part } = HOOK_HOSTS[host];
  const badge = hookBadge(home, host, badges, store);
  const reports = new HookReports(store, host);
  const examine = () => hostStatus(host, setup, reports, badge);
  let lastFound: string | undefined;

  function writeOwnFiles(): void {
    writeHookScript(home);
    setup.writeOwnFiles?.();
  }

  const status: Handlers['codex.status'] & {} = async () => {
    const present = await examine();
    // The host's files and sessions change with no event, so a change that is seen here refreshes the list of gaps.
    const found = [present.coverage, ...present.warnings].join();
    if (found !== (lastFound ?? found)) events.changed('status');
    lastFound = found;
    return { ...present, role: policy.current.roleOf(present.profile)?.name };
  };

  const install: Handlers['codex.install'] & {} = {
    describe({ profile = badge.profile() }) {
      const role = policy.current.roleOf(profile)?.name;
      const earlier = badge.current()?.profile;
      const ended = [badge.isTaken(profile) && profile, earlier !== profile && earlier];
      return {
        title: `Install the ${part} in ${title}`,
        lines: [
          `It acts as the profile ${profile}, with ${role ? `the role ${role}` : 'no role'}.`,
          `Edits ${setup.path}.`,
          ...(setup.alsoDoes ?? []),
        ],
        warnings: ended.flatMap((name) => (name ? `The present badge of ${name} stops working.` : [])),
      };
    },
    run({ profile = badge.profile(), replaceBadge }, caller) {
      // Anyone else has raised a card, and the founder has read its warning.
      if (caller.kind === 'founder' && !replaceBadge && badge.isTaken(profile))
        throw new Refusal(
          'taken',
          `The profile ${profile} already has a badge. Choose another name, or replace it.`,
        );
      writeOwnFiles();
      const isIntact = setup.state().condition === 'current';
      const backup = isIntact ? undefined : setup.install();
      if (!isIntact) badge.noteInstalled(clock.now());
      badge.actAs(profile);
      receipts.record('install_hook', { input: { profile, settings: setup.path } });
      events.changed(topic, 'status');
      return { backup };
    },
  };

  const uninstall: Handlers['codex.uninstall'] & {} = {
    describe: () => ({
      title: `Remove the ${part} from ${title}`,
      warnings: ['Its tools will then run without receipts, halt or mandates.'],
    }),
    run() {
      const backup = setup.uninstall();
      badge.remove();
      receipts.record('remove_hook', { input: { settings: setup.path } });
      events.changed(topic, 'status');
      return { backup };
    },
  };

  /** Only the installed hook's own badge shows that the host loads it. */
  const answerHook: AnswerHook = (run) => {
    const { session_id: session } = run.payload;
    const { profile } = run.badge;
    if (typeof session === 'string' && profile === badge.profile()) {
      const isNews = reports.note(session.slice(0, 256), { profile, at: clock.now() });
      if (isNews) events.changed(topic, 'status');
    }
    return answer(run);
  };

  const feature = {
    async gaps() {
      const { found, governed, coverage, warnings } = await examine();
      if (!found || (governed && warnings.length === 0)) return [];
      return [[`${title} is ${COVERAGE_WORDS[coverage]}.`, ...warnings].join(' ')];
    },
    // The hook's script is the app's, and is upgraded with it.
    start: () => void (badge.current() && writeOwnFiles()),
    stop: () => orUndefined(() => reports.save()),
  } satisfies Omit<Feature, 'commands'>;
  const commands = {
    [`${topic}.status`]: status,
    [`${topic}.install`]: install,
    [`${topic}.uninstall`]: uninstall,
  };
  return { ...feature, adapter, answerHook, commands: commands as CommandsOf<Host> };
}
