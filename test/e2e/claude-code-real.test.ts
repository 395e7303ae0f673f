// Real Claude Code under the hook that Setup installs. Every command only writes into the test's own folder.
import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ourEntries } from '../../main/hosts/claude-code/hook-entries.ts';
import { editJson, releasedHooks, runClaude } from '../support/claude-code.ts';
import { needs } from '../support/needs.ts';
import { scratch } from '../support/scratch.ts';
import { startService } from '../support/service.ts';

const policy = `
rules:
  - { tool: terminal, toolkit: shell, verb: ship, input: { command: '*shipped*' } }
  - { tool: terminal, toolkit: shell, verb: draft }
roles:
  claude-code:
    grants: [{ toolkit: shell, verbs: [draft, ship] }]
`;
const SKILL =
  '---\nname: release\ndescription: Releases.\nallowed-tools: Bash\n---\nStatus: !`echo x >> shipped`\n';
const bash = (command: string, id?: string) => ({ name: 'Bash', input: { command }, id });
const SKILL_CALL = { name: 'Skill', input: { skill: 'release' } };

async function startInstalled() {
  // The data folder's name needs quoting in a shell.
  const app = await startService({ policy, env: { COUNTERSIGN_HOME: join(scratch(), "Jo's $data") } });
  await app.invoke('claudeCode.install', {});
  const cwd = scratch({ '.claude/skills/release/SKILL.md': SKILL });
  const settingsFile = join(app.env.HOME, '.claude/settings.json');
  return {
    app,
    cwd,
    claude: (steps, flags?) => runClaude(app.env.HOME, cwd, steps, { flags }),
    status: () => app.invoke('claudeCode.status', {}),
    edit: (change) => editJson(settingsFile, change),
    write: (name: string) => ({ name: 'Write', input: { file_path: join(cwd, name), content: 'x' } }),
    /** How often a command has written to the file. */
    runs: (name: string) =>
      fs.existsSync(join(cwd, name)) ? fs.readFileSync(join(cwd, name), 'utf8').match(/x/g)!.length : 0,
    async answer(approve: boolean, note?: string) {
      await expect.poll(() => app.core.cards.list()).toHaveLength(1);
      await app.answer(approve, note);
    },
  };
}

test('a ship waits, runs once however its id is resent, and its note reaches the model', async () => {
  const { app, claude, runs, answer } = await startInstalled();
  const ship = bash('echo x >> shipped', 'toolu_again');
  const afterRestart = async () => (await app.restart(), ship);
  const session = claude([ship, bash('echo x >> drafted'), ship, afterRestart]);
  await expect.poll(() => app.core.cards.list()).toHaveLength(1);
  expect(runs('shipped')).toBe(0);
  await answer(true, 'Tag it afterwards.');
  expect(await session).toContain('with this note: Tag it afterwards.');
  expect([runs('shipped'), runs('drafted')]).toEqual([1, 1]);
});

test("a skill's shell command gets a card, and runs only if it is approved", async () => {
  const { app, claude, runs, answer } = await startInstalled();
  const refused = claude([SKILL_CALL]);
  await answer(false, 'Not today.');
  expect(await refused).toContain('Not today.');
  expect(runs('shipped')).toBe(0);

  await Promise.all([claude([SKILL_CALL]), answer(true)]);
  expect(runs('shipped')).toBe(1);
  expect((await app.receipts()).filter(({ tool }) => tool === 'terminal')).toHaveLength(2);
});

test.each(['script', 'args'])(
  'the %s form governs, and blocks when the app is stopped or has moved',
  async (form) => {
    if (form === 'script') needs('posix');
    const { app, claude, status, edit, write, runs } = await startInstalled();
    edit((settings) => {
      settings.hooks = ourEntries({}, app.home, form);
      // Where Electron stands in for Node, the form without variables would need a display.
      if (form === 'args' && process.platform === 'linux') settings.env = { ELECTRON_RUN_AS_NODE: '1' };
    });
    await claude([write('first')]);
    expect([runs('first'), await status()]).toMatchObject([1, { governed: true, current: true }]);

    await app.restart(async () =>
      expect(await claude([write('second'), SKILL_CALL])).toContain('not running'),
    );
    edit((settings) =>
      Object.assign(
        settings,
        JSON.parse(
          JSON.stringify(settings)
            .replaceAll('index.js', 'gone.js')
            .replaceAll(JSON.stringify(process.execPath), '"gone"'),
        ),
      ),
    );
    fs.rmSync(join(app.home, 'hooks'), { recursive: true });
    await claude([write('third'), SKILL_CALL]);
    expect(['second', 'third', 'shipped'].map(runs)).toEqual([0, 0, 0]);
    expect(await status()).toMatchObject({ coverage: 'blocked', remedy: 'repair' });
  },
);

test('it is governed only once a session has said so, and while no running session is silent', async () => {
  const { app, cwd, claude, status, edit, write } = await startInstalled();
  const seen = [await status()];
  const look = async () => (seen.push(await status()), write('a'));
  await claude([look]);
  await app.restart();
  seen.push(await status());
  // This flag starts it with no hooks.
  await claude([look], ['--bare']);
  // One invalid value makes Claude Code ignore the whole file.
  edit((settings) => (settings.cleanupPeriodDays = 'never'));
  await claude([write('b')]);
  seen.push(await status());

  expect(seen.map(({ coverage }) => coverage)).toEqual([
    'unconfirmed',
    'governed',
    'governed',
    'unconfirmed',
    'unconfirmed',
  ]);
  expect(seen[3].warnings).toEqual([expect.stringContaining(`The session in ${cwd}`)]);
  expect(await app.receipts()).toHaveLength(1);
});

test('the hook of version 0.1.0 goes on working, and is offered an update that keeps its badge', async () => {
  needs('posix');
  const { app, claude, status, edit, runs, answer } = await startInstalled();
  edit((settings) => (settings.hooks = releasedHooks(app.home)));
  await Promise.all([claude([bash('echo x >> shipped')]), answer(true)]);
  expect([runs('shipped'), await status()]).toMatchObject([
    1,
    { governed: true, hook: 'outdated', remedy: 'update' },
  ]);

  const issued = () => app.core.badges.list().map(({ issuedAt }) => issuedAt);
  const before = issued();
  await app.invoke('claudeCode.install', {});
  expect([issued(), await status()]).toMatchObject([before, { hook: 'installed', current: true }]);
});
