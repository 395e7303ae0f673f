// What confinement adds to a shell command, beside what bare bubblewrap adds. Each side first asks the tray app.
import assert from 'node:assert';
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { setTimeout as rest } from 'node:timers/promises';
import { promisify } from 'node:util';
import { starterPolicy } from '../../main/gate/policy/starter-policy.ts';
import { quote } from '../../engine/text/words.ts';
import { startApp } from '../support/desktop.ts';
import { writeFiles } from '../support/everyday-home.ts';
import { type Figure, inTurns, median, millisecondsOf, ratio } from './figures.ts';

const [WARM_UP, TURNS] = [10, 100];
const BARE = 'bwrap --unshare-all --ro-bind / / --dev /dev --proc /proc --bind . "$PWD" bash --norc -c';
const COMMANDS = {
  'a look': 'wc -l src/1/1.py',
  // It needs all of the sandbox: the network, the sign-ins and a change to keep.
  'a script that writes': 'sh report.sh',
};
const MANDATE = {
  mandate: 1,
  confine: true,
  tools: ['terminal'],
  paths: { read: ['src/**', 'report.sh'], write: ['reports/today.md'] },
  commands: ['$ sh report.sh'],
  hosts: ['status.example.com'],
  limits: { max_writes_per_run: null },
};
const HOME_FILES = {
  '.ssh/id_ed25519': 'fixture key\n',
  '.aws/credentials': 'fixture\n',
  '.npm/index': '',
  'shop/.env': 'FIXTURE=1\n',
  'shop/report.sh': 'echo $$ > reports/today.md\n',
  'shop/reports/today.md': '',
  ...Object.fromEntries(Array.from({ length: 2000 }, (_, at) => [`shop/src/${at % 50}/${at}.py`, '\n'])),
};

export async function measure(): Promise<Figure[]> {
  const policy = starterPolicy()
    .replace(/^profile_roles:\n/m, '$&  confined: confined\n')
    .replace(/^roles:\n/m, "$&  confined: { confine: true, grants: [{ toolkit: '*', verbs: [draft] }] }\n");
  const app = await startApp({ policy, profiles: ['default', 'confined'] });
  try {
    const { HOME, PATH } = app.env;
    const cwd = join(HOME, 'shop');
    writeFiles(HOME, HOME_FILES);
    const bash = (text: string) =>
      promisify(execFile)('bash', ['--norc', '-c', text], { cwd, env: { HOME, PATH } });
    await bash('git init -q');
    const job = { origin: 'cron', job: { id: 'nightly', name: 'nightly', run: '1' } } as const;
    await app.call('default', 'terminal', { command: 'true' }, { cwd, ...job });
    const text = JSON.stringify({ ...MANDATE, workdir: cwd });
    await app.invoke('mandate.import', { file: 'nightly.yaml', text, job: 'nightly' });
    await app.invoke('mandate.approve', { job: 'nightly' });
    await (await app.mainWindow()).close();

    const figures: Figure[] = [];
    for (const [name, command] of Object.entries(COMMANDS)) {
      /** Without `textFor`, the gate must have confined the command. */
      const side = (profile: string, more: object, textFor?: () => string) => async () => {
        // An agent's commands never come back to back, so what one leaves to clear away is not put down to the next.
        await rest(30);
        return millisecondsOf(async () => {
          const request = { cwd, session_id: profile, can_confine: true, ...more };
          const { state, run_input } = await app.call(profile, 'terminal', { command }, request);
          assert.deepEqual([state, run_input !== undefined], ['allowed', !textFor]);
          assert.equal((await bash(textFor?.() ?? run_input.command)).stderr, '');
        });
      };
      const times = await inTurns(WARM_UP + TURNS, [
        side('default', {}, () => command),
        side('default', {}, () => `${BARE} ${quote(command)}`),
        side('confined', {}),
        side('default', { ...job, session_id: 'run' }),
      ]);
      const [plain] = times.map((each) => median(each.slice(WARM_UP)));
      const [, bare, role, mandate] = times.map((each) => median(each.slice(WARM_UP)) - plain);
      for (const [by, added] of Object.entries({ role, mandate }))
        figures.push(
          { what: `Added to ${name}, under a ${by}`, value: added, unit: ' ms', target: { atMost: 25 } },
          ratio('  against what bare bubblewrap adds', added, bare, 'ms'),
        );
      figures.push({ what: '  the first time, under a mandate', value: times[3][0] - plain, unit: ' ms' });
    }
    return figures;
  } finally {
    await app.close();
  }
}
