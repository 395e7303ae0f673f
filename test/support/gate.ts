import { expect, onTestFinished } from 'vitest';
import type { CallRequest } from '../../engine/call.ts';
import { OWN_DESKTOP } from '../../main/protocol/caller.ts';
import type { CallCard } from '../../main/protocol/card.ts';
import type { JsonObject } from '../../engine/json.ts';
import type { RunContext, RunResult, ToolSource } from '../../main/gate/ports.ts';
import { cardCommands } from '../../main/gate/cards/commands.ts';
import { grantCommands } from '../../main/gate/grants/commands.ts';
import { createCore } from '../../main/gate/core.ts';
import { Machines } from '../../main/gate/machines.ts';
import { confinementFeature } from '../../main/features/confinement/feature.ts';
import { mandatesFeature } from '../../main/features/mandates/feature.ts';
import { realDisk } from '../../main/system/disk.ts';
import { hostsIn } from './hosts.ts';
import { fakeClock } from './clock.ts';
import { scratch } from './scratch.ts';
import { memoryKeychain } from './service.ts';
import { SHOP } from './shop.ts';

export const FOUNDER = { kind: 'founder', device: OWN_DESKTOP } as const;

/** `SHOP`, in which every shell command is a ship. */
export const SHELL_SHOP = {
  ...SHOP,
  rules: [...SHOP.rules, { tool: 'terminal', toolkit: 'shell', verb: 'ship' }],
};

/** A host that schedules no job, so that a job is known only from its calls. */
const NO_JOBS = { profiles: () => [], jobsOf: () => [], pastRuns: () => [] };

/** The gate on a real store and a fake clock, with real protection and mandates, and no HTTP. Dotted tools are run by `rig.runner`. */
export function gateRig(policy: object = SHOP, { isAttended = true } = {}) {
  const home = scratch({ 'store/.keep': '' });
  const env = { HOME: scratch({}) };
  const hosts = hostsIn(env);
  const clock = fakeClock();
  const runs: RunContext[] = [];
  let count = 0;
  const source: ToolSource = {
    list: () => [],
    resolve: (tool, input) =>
      tool.includes('.')
        ? {
            tool,
            input,
            action: { kind: 'remote', hostMayRun: true },
            run: (context) => (runs.push(context), rig.runner(context)),
          }
        : undefined,
  };
  const machines = new Machines({
    disk: realDisk(env),
    dataFolder: home,
    appFolder: `${env.HOME}/app`,
    guards: hosts.adapters.map(({ guard }) => guard),
    governedPrograms: () => [],
    endpoint: {},
  });
  function open() {
    const devices = { canAnswer: () => isAttended };
    const core = createCore(
      { home, env, clock, devices, keychain: memoryKeychain() },
      {
        features: () => [],
        extensions: () => ({ tools: source, hosts, machines, mandates: mandates.enforcer, confiner }),
        commandNamed: () => expect.unreachable(),
        requireRecovered() {},
      },
    );
    const mandates = mandatesFeature(
      { ...core, sandboxObstacle: (by) => confiner.obstacle(by) },
      NO_JOBS,
      hosts,
    );
    const { confiner } = confinementFeature({ ...core, mandates: mandates.enforcer });
    core.queue.unlock(Buffer.alloc(32, 7));
    return { core, mandates };
  }
  function crash() {
    clock.dropTimers();
    rig.core.receipts.chain.close();
  }
  const rig = {
    home,
    clock,
    runs,
    userHome: env.HOME,
    machines,
    ...open(),
    runner: (async () => ({ outcome: 'ok' })) as (context: RunContext) => Promise<RunResult>,
    get cards() {
      return rig.core.cards.list() as CallCard[];
    },
    get grants() {
      return grantCommands(rig.core);
    },
    get cardCommands() {
      return cardCommands(rig.core);
    },
    /** Submits a call, and gives what can be done with it. `as` is the profile. */
    call(
      tool: string,
      input: JsonObject = {},
      { as = 'default', ...extra }: Partial<CallRequest> & { as?: string } = {},
    ) {
      const badge = { profile: as, remote: false };
      const request = { call_id: `call-${++count}`, tool, input, ...extra };
      const id = request.call_id;
      return {
        ...rig.core.gate.submit(badge, request),
        now: () => rig.core.gate.submit(badge, request),
        receipt: () => rig.core.receipts.ofCall(as, id)!,
        poll: (seconds: number) => rig.core.gate.wait(as, id, seconds),
        withdraw: () => rig.core.gate.withdraw(as, id),
        take: (claimed = input, cwd?: string) =>
          rig.core.gate.claim(badge, id, { tool, input: claimed, cwd }),
        execute: () => rig.core.gate.execute(as, id),
        report: (outcome: string) => rig.core.gate.report(as, id, outcome),
      };
    },
    /** Approves a mandate for the job with this id. `rules` is its YAML. */
    enforce(job: string, rules: string) {
      const { commands } = rig.mandates;
      commands['mandate.import']({ file: 'mandate.yaml', text: `mandate: 1\n${rules}`, job }, FOUNDER);
      commands['mandate.approve'].run({ job }, FOUNDER);
    },
    answer: (approve: boolean, note?: string) =>
      rig.core.cards.answer(rig.cards[0]?.id ?? '', { approve, note, surface: 'window' }),
    /** Lets a call's card run out of time while its agent waits. */
    expire(call: { poll(seconds: number): unknown }) {
      void call.poll(400);
      clock.advance(300_000);
    },
    /** As after kill -9: nothing gets to tidy up. */
    restart(whileDown?: () => void, beforeRecovery?: () => void) {
      crash();
      whileDown?.();
      Object.assign(rig, open());
      beforeRecovery?.();
      rig.core.gate.recover(0);
      rig.core.gate.restoreQueue();
    },
  };
  rig.core.policy.accept(JSON.stringify(policy));
  onTestFinished(crash);
  return rig;
}
