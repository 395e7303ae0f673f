import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { readCronJobs } from '../../main/hosts/hermes/cron.ts';
import { listProfiles } from '../../main/hosts/hermes/home.ts';
import { bundledPath } from '../../main/system/paths.ts';
import { defineTool } from '../stand-ins/arcade-tools.ts';
import { startArcade, type ArcadeStandIn } from '../stand-ins/arcade.ts';
import { jsonLines, parseLines, runCli } from '../support/cli.ts';
import { SHOP_VERBS, templateText } from '../support/company.ts';
import { startApp, type App } from '../support/desktop.ts';
import { call, startHermes, type Hermes } from '../support/hermes.ts';
import { scratch } from '../support/scratch.ts';
import { editorText, fillEditor, inspect } from '../support/screens.ts';

const FOUNDING = { timeout: 200_000 };
const OLD_POLICY = 'timezone: Europe/Lisbon\nroles: {}\n';

describe('a template founded in a real Hermes home', () => {
  let [hermes, arcade, app] = [] as unknown as [Hermes, ArcadeStandIn, App];
  const policyText = () => readFileSync(join(app.home, 'policy.yaml'), 'utf8');
  /** From Hermes's own database, which spares a start of Hermes. */
  function tasks() {
    const board = new Database(join(hermes.root, 'kanban/boards/shirt-shop/kanban.db'), { readonly: true });
    const rows = board
      .prepare("SELECT id, title, body, assignee, status FROM tasks WHERE status != 'archived'")
      .all();
    board.close();
    return rows as { id: string; title: string; assignee: string; status: string }[];
  }

  beforeAll(async () => {
    const tools = [defineTool('X.PostTweet', { parameters: { tweet_text: 'string' } })];
    [hermes, arcade] = await Promise.all([startHermes(), startArcade({ tools })]);
    writeFileSync(join(hermes.root, 'SOUL.md'), 'Answer in short sentences.\n');
    const { HERMES_HOME, PATH } = hermes.env;
    app = await startApp({
      policy: OLD_POLICY,
      profiles: ['default'],
      env: { HERMES_HOME, PATH, ...arcade.env },
    });
    await app.invoke('catalog.import', { text: JSON.stringify({ verbs: SHOP_VERBS }) });
  });
  afterAll(async () => {
    await app?.close();
    await Promise.all([hermes?.stop(), arcade?.close()]);
  });

  test('the plan comes first, and a failure midway leaves the old policy', async () => {
    // A file where Hermes keeps its boards.
    mkdirSync(join(hermes.root, 'kanban'), { recursive: true });
    writeFileSync(join(hermes.root, 'kanban/boards'), '');
    const page = await app.open('company');
    await page.getByRole('button', { name: 'See the plan for Shirt Shop' }).waitFor();
    await inspect(page, 'company-gallery');
    await page.getByRole('button', { name: 'See the plan for Shirt Shop' }).click();
    await page.getByText('Create the profile shirt-shop-support').waitFor();
    await inspect(page, 'company-plan');
    expect(listProfiles(hermes.root)).toHaveLength(1);

    await page.getByRole('button', { name: 'Found this company' }).click();
    await page.getByRole('progressbar').waitFor();
    await page.getByText('The last attempt stopped here').waitFor(FOUNDING);
    await inspect(page, 'company-stopped');
    const { attempt, company } = await app.invoke('company.status');
    expect(attempt.steps.map(({ state }) => state).join(' ')).toBe(
      'done done done done done failed waiting waiting waiting',
    );
    expect([company, policyText()]).toEqual([undefined, OLD_POLICY]);
  });

  test('founding again finishes it, and a third time adds nothing', async () => {
    rmSync(join(hermes.root, 'kanban/boards'));
    const page = await app.mainWindow();
    await page.getByRole('button', { name: 'Finish founding' }).click();
    await page.getByRole('heading', { name: 'The dial' }).waitFor(FOUNDING);
    expect((await app.invoke('company.status')).attempt).toBeUndefined();
    await inspect(page, 'company-founded');
    const policy = policyText();
    expect(policy).toContain('timezone: Europe/Lisbon');
    await app.invoke('company.found', { source: 'shirt-shop' });

    expect(policyText()).toBe(policy);
    expect(
      tasks()
        .map(({ assignee }) => assignee)
        .sort(),
    ).toEqual(['default', 'shirt-shop-marketing']);
    expect(listProfiles(hermes.root).flatMap(readCronJobs)).toMatchObject([
      { profile: 'default', schedule: '0 8 * * 1' },
      { profile: 'shirt-shop-support', name: 'shirt-shop: Answer customers', schedule: '0 9 * * *' },
    ]);
    const soul = readFileSync(join(hermes.root, 'SOUL.md'), 'utf8');
    expect(soul.match(/Answer in short sentences|You are the shop manager/g)).toHaveLength(2);
  });

  test(
    'founding with edited tasks leaves only their new text on the board',
    async () => {
      const original = parse(templateText('shirt-shop'));
      const [first, second] = original.tasks.filter(({ every }) => !every);
      const before = tasks();
      Object.assign(first, { body: 'Count the stock first.' });
      Object.assign(second, { title: 'Announce the autumn shirts' });
      const spec = JSON.stringify(original);
      await app.invoke('company.found', { spec });

      expect(tasks()).toHaveLength(2);
      expect(tasks()).toContainEqual(
        expect.objectContaining({ title: first.title, body: 'Count the stock first.' }),
      );
      expect(tasks()).toContainEqual(expect.objectContaining({ title: 'Announce the autumn shirts' }));
      expect(tasks().filter(({ id }) => before.some((task) => task.id === id))).toEqual([]);
      expect((await app.invoke('company.plan', { spec })).plan.steps.join()).not.toMatch(/board|Archive/);
      await app.invoke('company.found', { source: 'shirt-shop' });
      expect(
        tasks()
          .map(({ title, body }) => title + body)
          .sort(),
      ).toEqual(before.map(({ title, body }) => title + body).sort());
    },
    FOUNDING.timeout,
  );

  test('a kanban worker does its task as its role, and ships on an approved notification', async () => {
    const [board, profile] = ['shirt-shop', 'shirt-shop-marketing'];
    const all = tasks();
    const { id } = all.find(({ assignee }) => assignee === profile)!;
    await hermes.run([
      'kanban',
      '--board',
      board,
      'archive',
      ...all.filter((task) => task.id !== id).map((task) => task.id),
    ]);
    const execute = (tool: string, input: object) => call('arcade_execute', { tool, input });
    const steps = [
      execute('Stripe.CreateRefund', { amount: 100 }),
      execute('X.PostTweet', { tweet_text: 'New shirts.' }),
    ];
    const working = hermes.workTask(id, steps, { board, profile });

    await app.notification('PostTweet', 'Approve');
    expect(arcade.executions).toEqual([]);
    await app.press('Approve', 'PostTweet');
    const { told, transcript } = await working;

    expect(transcript).toContain('You are the marketer of Shirt Shop');
    expect(told[0]).toContain('marketing may not ship in stripe');
    expect(arcade.executions).toMatchObject([{ tool_name: 'X.PostTweet', user_id: 'shirt-shop/marketing' }]);
    expect(tasks()).toMatchObject([{ id, status: 'done' }]);
    const spec = parse(templateText('shirt-shop'));
    for (const task of spec.tasks) task.body = 'Too late.';
    const late = await app.invoke('company.plan', { spec: JSON.stringify(spec) });
    expect(late.plan.warnings).toContainEqual(
      expect.stringContaining('is already done, so its new text will not'),
    );
    expect(parseLines(await app.cli('audit', id, '--json'))).toContainEqual(
      expect.objectContaining({
        tool: 'X.PostTweet',
        role: 'marketing',
        profile,
        origin: 'kanban',
        work_order: id,
        decision: 'approved',
        outcome: 'ok',
      }),
    );
    // The archived task does not come back.
    const { plan } = await app.invoke('company.plan', { source: 'shirt-shop' });
    expect(plan.steps.join()).not.toContain('on the board');
  });

  test('the tray opens the dial on a setting, which shows its effect before it moves', async () => {
    await app.clickTray('Dial: roles', 'founder');
    const page = await app.mainWindow();
    await page.getByRole('cell', { name: 'Stripe.CreateRefund' }).waitFor();
    await inspect(page, 'company-dial');
    expect(policyText()).toContain('setting: roles');
    await page.getByRole('button', { name: 'Move to founder' }).press('Enter');
    await expect.poll(policyText).toContain('setting: founder');
    expect(app.pageErrors).toEqual([]);
  });

  test('`found FILE` waits for a card, then adds only what is new in the spec', async () => {
    const changed = `${templateText('shirt-shop').replace('daily 9:00', '2h')}  - { title: --help wanted, body: -p }\n`;
    const founding = app.cli('found', join(scratch({ 'shop.yaml': changed }), 'shop.yaml'));
    await expect
      .poll(() => app.invoke('cards.list'))
      .toMatchObject([{ title: 'Found Shirt Shop at founder' }]);
    const [{ id }] = await app.invoke('cards.list');
    await (await app.open('cards', id)).getByText('Tried on recent calls').waitFor();
    await app.invoke('cards.answer', { id, approve: true });
    expect(await founding).toMatch(
      /Update "shirt-shop: Answer customers"[^]*Shirt Shop is founded, at founder/,
    );
    expect(
      listProfiles(hermes.root)
        .flatMap(readCronJobs)
        .map(({ schedule }) => schedule),
    ).toEqual(['0 8 * * 1', 'every 120m']);
    expect(
      tasks()
        .map(({ title }) => title)
        .sort(),
    ).toEqual(['--help wanted', 'Find where our buyers gather']);
  });

  test("an agent drafts the skill's example, and the founder can edit it beside its plan", async () => {
    const skill = readFileSync(bundledPath('plugin/skills/found-a-company/SKILL.md'), 'utf8');
    const spec = parse(/```yaml\n([^`]*)```/.exec(skill)![1]!.replaceAll('GoogleDocs', 'GoogleSheets'));
    const { told } = await hermes.chat([
      call('skill_view', { name: 'countersign:found-a-company' }),
      call('arcade_draft_company', { spec }),
    ]);
    expect(told).toEqual([
      expect.stringContaining('You research and draft'),
      expect.stringContaining('Nothing has started'),
    ]);

    const page = await app.open('company', 'templates');
    await page.getByRole('button', { name: 'See the plan for Night Owl Letters' }).waitFor();
    await page.getByRole('button', { name: 'See the plan for Night Owl Letters' }).click();
    await page.getByText('This replaces the company shirt-shop').waitFor();
    // Whatever becomes of the draft, the founder keeps the spec that was opened.
    await app.invoke('company.discardDraft', { source: 'night-owl-letters' });
    await page.getByRole('button', { name: 'Edit the spec' }).click();
    expect(await editorText(page.getByLabel('Company spec'))).toContain('name: Night Owl Letters');
    await fillEditor(page.getByLabel('Company spec'), 'name: Owls\nroles:\n  editor: {apps: [Gmial]}');
    await page
      .getByRole('alert')
      .getByText(/:3: .*Did you mean "Gmail"/)
      .waitFor();
    await inspect(page, 'company-mistake');
    expect(await page.getByRole('button', { name: 'Found this company' }).isDisabled()).toBe(true);
  });
});

test('`company policy` prints a policy that `policy decide` takes, and names mistakes by line', async () => {
  const cwd = scratch({
    'shop.yaml': Buffer.from(`\ufeff${templateText('shirt-shop').replaceAll('\n', '\r\n')}`, 'utf16le'),
    'bad.yaml': 'name: A\nroles:\n  a: {apps: [Gmial]}\n',
    'verbs.json': JSON.stringify({ verbs: SHOP_VERBS }),
  });
  const options = { cwd, env: { HOME: cwd, COUNTERSIGN_HOME: join(cwd, 'data') } };
  const policyOf = (file: string) =>
    runCli(['company', 'policy', file, '--setting', 'strict', '--catalog', 'verbs.json'], options);
  writeFileSync(join(cwd, 'policy.yaml'), (await policyOf('shop.yaml')).stdout);
  const stdin = jsonLines([{ profile: 'default', tool: 'Stripe.CreateRefund', input: { amount: 3800 } }]);
  const decided = await runCli(['policy', 'decide', 'policy.yaml'], { ...options, stdin });
  expect(parseLines(decided.stdout)).toMatchObject([
    { role: 'manager', amount: 38, requires_approval: true },
  ]);
  expect(await policyOf('bad.yaml')).toMatchObject({
    code: 1,
    stdout: '',
    stderr: expect.stringMatching(/^bad.yaml:3: .*"Gmail"/),
  });
});
