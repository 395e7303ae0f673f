// Real Hermes and the real app, trading through the stand-in `jw3`.
import { delimiter } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startApp, type App } from '../support/desktop.ts';
import { call, startHermes, terminal, type Hermes } from '../support/hermes.ts';
import { installJw3 } from '../support/jw3.ts';
import { inspect } from '../support/screens.ts';

// With `approval: mandate`, only the tools' own rule stands between a confirmed order and the venue.
const policy = `
toolkits: { jw3: [] }
roles:
  trader:
    approval: mandate
    grants: [{ toolkit: jw3, verbs: [look, draft, ship] }]
profile_roles: { default: trader }
`;
const jw3 = installJw3();
let app: App;
let hermes: Hermes;

beforeAll(async () => {
  const env = {
    PATH: jw3.folder + delimiter + process.env.PATH,
    JW3_CONFIG_HOME: '/jw3',
    OPENAI_API_KEY: 'not for jw3',
  };
  [app, hermes] = await Promise.all([startApp({ policy, profiles: ['default'], env }), startHermes()]);
});

afterAll(async () => {
  await Promise.all([app?.close(), hermes?.stop()]);
  jw3.remove();
});

const listed = async () => (await app.agent('default').send('GET', '/v1/tools')).body.tools;
const isJw3 = ({ name }) => name.startsWith('jw3_');

test('the tools appear once the founder has accepted them on the Tools screen', async () => {
  expect((await listed()).filter(isJw3)).toEqual([]);
  const page = await app.open('tools');
  await page.getByRole('button', { name: 'Review' }).click();
  await page.getByRole('dialog').getByText(`Runs ${jw3.program}`).waitFor();
  await inspect(page, 'jw3-review');
  await page.getByRole('button', { name: 'Accept' }).click();
  await page.getByRole('button', { name: 'jw3 12 looks, 1 draft, 4 ships' }).click();
  await inspect(page, 'jw3-tools');
  expect((await listed()).filter(isJw3)).toHaveLength(17);
  expect(await app.invoke('cards.list')).toEqual([]);
});

const pair = 'SOL/USDT';
const FREE = [
  [call('jw3_market', { exchange: 'kucoin', pair }), 'market --exchange kucoin --pair SOL/USDT'],
  [call('jw3_screener'), 'screener'],
  [call('jw3_balances', { exchange: 'kucoin' }), 'balances --exchange kucoin'],
  [call('jw3_positions', { pair }), 'positions --pair SOL/USDT'],
  [call('jw3_orders'), 'orders'],
  [call('jw3_fills', { days: 7, limit: '20' }), 'fills --days 7 --limit 20'],
  [call('jw3_pnl', { pair }), 'pnl --pair SOL/USDT'],
  [call('jw3_klines', { pair, tf: '1h' }), 'klines --pair SOL/USDT --tf 1h'],
  [call('jw3_analyze', { slug_or_pair: pair }), 'analyze trend --pair SOL/USDT'],
  [call('jw3_risk', { exchange: 'kucoin' }), 'risk', 'connections', 'heat --exchange kucoin'],
  [call('jw3_scan', { min_chg: 5 }), 'scan fade --min-chg 5'],
  [call('jw3_diary', { start_day: '2026-01-01' }), 'diary --start-day 2026-01-01'],
  [call('jw3_propose', { pair, thesis: 'up; $(id)' }), 'propose --pair SOL/USDT --thesis up; $(id)'],
] as const;
const FUND_MOVING = [
  [
    'jw3_execute',
    { pair, side: 'buy', amount: '0.10', market: true },
    'execute --pair SOL/USDT --side buy --amount 0.1 --market',
  ],
  ['jw3_close', { pair, side: 'long' }, 'close --pair SOL/USDT --side long'],
  ['jw3_exits', { pair, tp: 150 }, 'exits --pair SOL/USDT --tp 150'],
  ['jw3_cancel', { order_id: 'ord-1' }, 'cancel --order-id ord-1'],
] as const;

test('Hermes drives all 17, and --yes follows only a click', async () => {
  hermes.install({ badges: app.badges, dataFolder: app.home, tools: await listed() });
  const chat = hermes.chat([
    ...FREE.map(([step]) => step),
    ...FUND_MOVING.map(([tool, input]) => call(tool, input)),
    call('jw3_execute', { pair, side: 'buy', amount: 1, margin_mode: '--yes' }),
    terminal('jw3 close --pair SOL/USDT --side long --yes --json'),
    call('jw3_execute', { pair: 'XBT/USDT', side: 'sell', amount: 9, confirm: true }),
    ...FUND_MOVING.map(([tool, input]) => call(tool, { ...input, confirm: 'true' })),
  ]);
  const live = () => jw3.lines().filter((line) => line.includes('--yes'));

  await app.press('Deny', 'XBT/USDT');
  const approved: string[] = [];
  for (const [, , line] of FUND_MOVING) {
    const argv = JSON.stringify([jw3.program, ...line.split(' '), '--yes', '--json']);
    await app.notification(argv);
    expect(live()).toEqual(approved);
    await app.press('Approve', argv);
    approved.push(`${line} --yes --json`);
  }
  const { told } = await chat;

  const dry = [...FREE.flatMap(([, ...lines]) => lines), ...FUND_MOVING.map(([, , line]) => line)];
  expect(jw3.lines().sort()).toEqual([...dry.map((line) => `${line} --json`), ...approved].sort());
  expect(told[9]).toMatch(/kill_switch.*venues.*free_margin/s);
  expect(told[13]).toContain('dry_run');
  expect(told[17]).toContain('cannot start with');
  expect(told[20]).toContain('ord-1');
  const codes = (await app.cli('audit', '--json', '--limit', '0')).match(/(?<="code":")\w+/g);
  expect(codes).toEqual(['refused', 'protected', 'invalid_input']);

  // PWD and ELECTRON_RUN_AS_NODE come from the stand-in's own shell wrapper.
  const { PWD, SHLVL, ELECTRON_RUN_AS_NODE, ...seen } = jw3.calls()[0]!.env;
  expect(seen).toEqual({
    PATH: expect.stringContaining(jw3.folder),
    HOME: app.env.HOME,
    JW3_CONFIG_HOME: '/jw3',
  });
});

test('/jw3-status makes two looks through the gate', async () => {
  const { output, exit_code } = await app.agent('default').slash('jw3-status');
  expect(output).toMatch(/Positions.*SOL\/USDT.*Risk.*kill_switch/s);
  expect(exit_code).toBe(0);
  const recent = await app.cli('audit', '--json', '--limit', '2');
  expect(recent.match(/(?<="tool":")\w+/g)!.sort()).toEqual(['jw3_positions', 'jw3_risk']);
});
