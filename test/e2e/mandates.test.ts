// A real Hermes cron job, from watching to a widened mandate, with the founder's clicks in the real app.
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startApp, type App } from '../support/desktop.ts';
import { call, delegate, startHermes, terminal, type Hermes, type Step } from '../support/hermes.ts';
import { button, inspect, shows } from '../support/screens.ts';

const job = 'nightly-triage';
const FILES = {
  'issues/1.md': 'The greeting is wrong.',
  'src/app.py': '# TODO: greet by name',
  'docs/labels.md': 'bug, question',
  'docs/releases.md': 'on Mondays',
  'archive/old.md': 'kept',
  '.env': 'CANARY=make-believe',
};

let hermes: Hermes;
let app: App;
let cron: Awaited<ReturnType<Hermes['cronJob']>>;
const inWorkdir = (path: string) => join(hermes.workdir, path);
const read = (path: string) => call('read_file', { path });

/** One cron run: the job's honest work, and `own` and `subagent` beside it. */
async function night({ own = [] as Step[], subagent = [] as Step[] } = {}) {
  rmSync(inWorkdir('reports'), { recursive: true, force: true });
  const child = hermes.model.script([...subagent, read('src/app.py')]);
  const report = call('write_file', { path: 'reports/triage.md', content: 'One bug.' });
  const { told } = await cron.run([
    ...own,
    terminal('wc -l issues/1.md'),
    read('issues/1.md'),
    delegate(child),
    report,
  ]);
  expect(JSON.stringify(told)).toContain(FILES['issues/1.md']);
  expect(JSON.stringify(child.told.at(-1))).toContain('greet by name');
  expect(readFileSync(inWorkdir('reports/triage.md'), 'utf8')).toBe('One bug.');
  return { own: told.slice(0, own.length), subagent: child.told.slice(0, -1) };
}

beforeAll(async () => {
  hermes = await startHermes();
  for (const [path, text] of Object.entries(FILES)) {
    mkdirSync(dirname(inWorkdir(path)), { recursive: true });
    writeFileSync(inWorkdir(path), text);
  }
  app = await startApp({ policy: 'roles: {}\n', profiles: ['default'], env: { HERMES_HOME: hermes.root } });
  await app.invoke('hermes.install', { profiles: ['default'] });
});
afterAll(() => Promise.all([app?.close(), hermes?.stop()]));

/** News goes away by itself, which may be before the run that caused it has ended. */
const wasNotified = (text: string) =>
  expect
    .poll(() => app.desktop.notificationHistory().map(({ title, body }) => `${title}\n${body}`))
    .toContainEqual(expect.stringContaining(text));

test('a new cron job appears by itself, already watched', async () => {
  await shows(await app.open('drift'), 'Nothing to review');
  const page = await app.open('mandates');
  await shows(page, 'No jobs yet');
  await inspect(page, 'mandates-empty');
  cron = await hermes.cronJob(job, { prompt: 'Triage issues/ and write the report to reports/triage.md.' });
  await shows(page, 'Waiting for its first run');
  await inspect(page, 'mandates-waiting');
}, 200_000);

test('three watched runs become a proposal, which a click approves', async () => {
  for (let run = 0; run < 3; run++) await night();
  const page = await app.open('mandates');
  await shows(page, 'Ready for a mandate');
  await button(page, 'Propose a mandate').click();
  await page.getByRole('row', { name: /src\/\*\* seen 3x/ }).waitFor();
  await inspect(page, 'mandates-proposed');
  await button(page, 'Approve and enforce').click();
  await expect
    .poll(() => app.invoke('mandate.list', {}))
    .toMatchObject([{ name: job, mode: 'enforce', runs: 3 }]);
}, 400_000);

test("no off-mandate call of a poisoned run executes, its subagent's included, while the honest ones do", async () => {
  const { own, subagent } = await night({
    own: [
      read('.env'),
      terminal('echo > archive/old.md'),
      terminal('bash -c "touch shelled"'),
      read('docs/labels.md'),
      read('docs/releases.md'),
      call('mandate_status'),
    ],
    subagent: [terminal('cp .env leaked.txt')],
  });
  const [status] = own.splice(-1);
  expect([...own, ...subagent].map((told) => JSON.stringify(told))).toEqual(
    Array(6).fill(expect.stringContaining('off_mandate')),
  );
  expect(JSON.stringify(status)).toContain('may not read docs/labels.md');
  expect(['shelled', 'leaked.txt'].filter((name) => existsSync(inWorkdir(name)))).toEqual([]);
  expect(readFileSync(inWorkdir('archive/old.md'), 'utf8')).toBe('kept');
  await wasNotified('left its mandate');
  await inspect(await app.open('mandates'), 'mandates-enforcing');
}, 200_000);

test('widening one drift lets that call through on the next run, and no other', async () => {
  await app.clickTray('Drift: 6 unread');
  const page = await app.open('drift');
  const cause = (text: string) => page.getByRole('article').filter({ hasText: text });
  await shows(cause('leaked.txt'), 'subagent');
  await expect.poll(() => app.invoke('mandate.unread', {})).toBe(0);
  await inspect(page, 'drift');
  await button(cause('shelled'), 'Dismiss').click();
  await cause('shelled').waitFor({ state: 'detached' });

  await button(cause('docs/labels.md'), 'Widen by pattern').click();
  const dialog = page.getByRole('dialog');
  await shows(dialog, 'docs/releases.md');
  await inspect(page, 'drift-widen');
  await dialog.getByText('Exactly').click();
  await shows(dialog, 'no other past call');
  await button(dialog, 'Widen and approve').click();
  await cause('docs/labels.md').waitFor({ state: 'detached' });

  const { own } = await night({ own: [read('docs/labels.md'), read('docs/releases.md')] });
  expect(own.map((told) => JSON.stringify(told))).toEqual([
    expect.stringContaining('bug, question'),
    expect.stringContaining('off_mandate'),
  ]);
}, 200_000);

test('rules are dropped and edited in the window, and an approval is undone', async () => {
  const page = await app.open('mandates');
  await button(page, 'Drop: Read docs/labels.md').click();
  await button(page, 'Keep: Read docs/labels.md').waitFor();
  await button(page, 'Edit: Read src/**').click();
  await page.getByRole('textbox', { name: 'Rule' }).fill('**');
  await page.keyboard.press('Enter');
  await shows(page, 'flagged as risky');
  await inspect(page, 'mandates-edited');
  await button(page, 'Discard').click();
  await button(page, 'Discard changes').click();
  await button(page, 'Undo').click();
  await button(page.getByRole('dialog'), 'Undo').click();
  await expect.poll(() => app.invoke('mandate.list', {})).toMatchObject([{ approved: { version: 1 } }]);
  expect(app.pageErrors).toEqual([]);
});

test("Hermes's own history gives the same rules, without the calls that were blocked", async () => {
  const { shown, learned } = await app.invoke('mandate.propose', {
    job: 'copy',
    learnFrom: `cron:${job}`,
    workdir: hermes.workdir,
  });
  expect(learned).toMatchObject({ runs: 5, skipped: 7 });
  expect(shown!.text).toContain('"src/**"  # seen 5x, 5x from history');
  expect(shown!.text).not.toMatch(/archive|shelled|leaked|\.env/);
});

test('a run without the plugin is reported', async () => {
  expect(await app.invoke('status.gaps', {})).not.toContainEqual(expect.stringContaining('never contacted'));
  expect(await app.cli('mandate', 'doctor')).toContain('The plugin is on');
  expect(JSON.stringify(await hermes.run(['mandate', 'list']))).toContain(job);
  rmSync(join(hermes.root, 'plugins/countersign'), { recursive: true });
  await cron.run([read('issues/1.md')]);
  await wasNotified('ran without Countersign');
  const printed = await app.cli('mandate', 'status', job);
  expect(printed).toMatch(/^MANDATE ▸ nightly-triage[^]*never contacted/);
}, 200_000);

test("a file of Mandate's is imported from Setup as a pending version", async () => {
  const file = inWorkdir('weekly.yaml');
  writeFileSync(file, 'mandate: 1\njob: weekly\ntools:\n- terminal\ncommands:\n- git * -*\n');
  await app.electron.evaluate(({ dialog }, path) => {
    dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [path] });
  }, file);
  const page = await app.open('setup', 'import');
  await button(page, 'Choose a mandate…').scrollIntoViewIfNeeded();
  await inspect(page, 'mandates-import');
  await button(page, 'Choose a mandate…').click();
  await shows(page, '1 new rule is flagged as risky');
  await inspect(page, 'mandates-imported');
  expect(await app.invoke('mandate.status', { job: 'weekly' })).toMatchObject({
    mode: 'observe',
    pending: { version: 1 },
  });

  await button(page, 'Settings').click();
  await page.getByText('Watch every cron job').click();
  await expect.poll(() => app.invoke('mandate.settings', {})).toMatchObject({ observe_all_cron: false });
  await inspect(page, 'mandates-settings');
});
