// Runs call.py against tray apps.
import assert from 'node:assert';
import { execFile } from 'node:child_process';
import { writeFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { profileAt } from '../../main/hosts/hermes/home.ts';
import { installInProfile } from '../../main/hosts/hermes/install.ts';
import { pythonBin } from '../../scripts/python-env.js';
import type { App } from '../support/desktop.ts';
import { CALLS } from './workload.ts';

type Side = { url: string } | { app: App; session: string; alone?: boolean };

const A_TURN = Array.from({ length: 4 }, () => CALLS).flat();
const [WARM_UP_ROUNDS, ROUNDS] = [100, 250];

function installPlugin({ env, badges, home }: App) {
  mkdirSync(env.HERMES_HOME, { recursive: true });
  writeFileSync(join(env.HERMES_HOME, 'config.yaml'), 'security: { allow_lazy_installs: false }\n');
  const profile = profileAt(env.HERMES_HOME, 'default');
  installInProfile(profile, { badge: badges.default!, app: { dataFolder: home }, tools: [] });
  return env.HERMES_HOME;
}

/** Each call must have its receipt, by a rule, with the result that the plugin sent afterwards. */
async function checkReceipts(app: App, session: string) {
  const filter = { text: session, decision: 'allowed', outcome: 'ok' };
  const expected = (WARM_UP_ROUNDS + ROUNDS) * A_TURN.length;
  let count = 0;
  for (let before; count < expected;) {
    const { body } = await app
      .agent('default')
      .send('POST', '/v1/commands/receipts.list', { filter, before });
    count += body.output.receipts.filter(({ rule }) => rule).length;
    before = body.output.next;
    if (before === undefined) break;
  }
  assert.equal(count, expected, `Receipts of ${session}`);
}

/** Each side's times in milliseconds, for `CALLS` over and over. */
export async function timeInHermes<Name extends string>(workdir: string, sides: Record<Name, Side>) {
  const entries = Object.entries<Side>(sides);
  const plans = entries.map(([name, side]) => [
    name,
    'url' in side
      ? { url: side.url }
      : { home: installPlugin(side.app), session_id: side.session, alone: side.alone },
  ]);
  const plan = { calls: A_TURN, rounds: WARM_UP_ROUNDS + ROUNDS, sides: Object.fromEntries(plans) };
  const governed = entries.flatMap(([, side]) => ('app' in side && !side.alone ? [side] : []));
  const { HOME, HERMES_HOME, PATH } = governed[0]!.app.env;
  const { stdout } = await promisify(execFile)(
    join(pythonBin(), 'python'),
    [join(import.meta.dirname, 'call.py'), JSON.stringify(plan)],
    { cwd: workdir, env: { HOME, HERMES_HOME, PATH }, maxBuffer: 2 ** 26 },
  );
  for (const { app, session } of governed) await checkReceipts(app, session);
  const times = Object.entries<number[]>(JSON.parse(stdout));
  return Object.fromEntries(
    times.map(([name, all]) => [name, all.slice(WARM_UP_ROUNDS * A_TURN.length)]),
  ) as Record<Name, number[]>;
}
