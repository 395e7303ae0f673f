// A real agent under the hook that Setup installs. Every command only writes into the test's own folders.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from 'vitest';
import { HOOK_HOSTS } from '../../main/protocol/hooks.ts';
import { needs } from '../support/needs.ts';
import { runAgent } from '../support/run-agent.ts';
import { scratch } from '../support/scratch.ts';
import { startService } from '../support/service.ts';
import { DRIVERS } from './drivers.ts';

const policyFor = (host: string, confine: boolean) => ({
  safeguards: { reads_credentials: 'deny' },
  rules: [
    { tool: 'terminal', toolkit: 'shell', verb: 'ship', input: { command: '*shipped*' } },
    { tool: 'terminal', toolkit: 'shell', verb: 'draft' },
  ],
  roles: { [host]: { confine, grants: [{ toolkit: '*', verbs: ['look', 'draft', 'ship'] }] } },
});

export async function startGoverned(
  host: string,
  { confine = false, serversFor = async (app) => (void app, {}) } = {},
) {
  needs('linux');
  const home = scratch({
    'outside.txt': 'kept',
    'shop/plan.txt': 'Ship on Friday.',
    '.ssh/id_rsa': 'a made-up key',
  });
  const project = join(home, 'shop');
  execFileSync('git', ['init', '-q'], { cwd: project });
  // The data folder's name needs quoting in a shell.
  const env = { HOME: home, COUNTERSIGN_HOME: join(home, "Jo's data") };
  const app = await startService({ policy: policyFor(host, confine), profiles: ['default'], env });
  const driver = DRIVERS[host]!;
  const ownFiles = driver.files(await serversFor(app));
  for (const [path, text] of Object.entries(ownFiles)) {
    fs.mkdirSync(dirname(join(home, path)), { recursive: true });
    fs.writeFileSync(join(home, path), text);
  }
  const { topic } = HOOK_HOSTS[host];
  await app.invoke(`${topic}.install`, {});
  const at = (name: string) => join(project, name);
  return {
    ...driver,
    app,
    home,
    at,
    ownFiles,
    command: (name: string) => app.invoke(`${topic}.${name}`, {}),
    run: (steps, { flags = [], variables = {} } = {}) =>
      runAgent(home, project, steps, (url) => {
        const { words, env: own } = driver.start(url, flags);
        return { words, env: { ...own, ...variables } };
      }),
    /** How often a command has written to the file. */
    runs: (name: string) =>
      fs.existsSync(at(name)) ? fs.readFileSync(at(name), 'utf8').match(/x/g)!.length : 0,
    cardRaised: () => expect.poll(() => app.core.cards.list()).toHaveLength(1),
  };
}
