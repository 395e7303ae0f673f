import { expect, it, onTestFinished } from 'vitest';
import { defineTool } from '../../../../../test/stand-ins/arcade-tools.ts';
import { ARCADE_KEY, startArcade } from '../../../../../test/stand-ins/arcade.ts';
import { ArcadeClient } from '../../../../features/arcade/client.ts';
import { execute } from '../../../../features/arcade/execute.ts';
import { alpacaBroker } from './alpaca.ts';

const PAPER = { is_paper: true, endpoint: 'https://paper-api.alpaca.markets' };

async function brokerOn(account: unknown) {
  const results = {
    'ArcadeAlpaca.GetAccount': () => account,
    'ArcadeAlpaca.SubmitOrder': () => ({ status: 'accepted' }),
  };
  const arcade = await startArcade({ tools: Object.keys(results).map((name) => defineTool(name)), results });
  onTestFinished(() => arcade.close());
  const client = new ArcadeClient({ key: ARCADE_KEY, baseUrl: arcade.url, timeoutSeconds: 30 });
  const broker = alpacaBroker((execution) => execute(client, execution), 'desk/chief');
  return { arcade, buy: () => broker({ symbol: 'VTI', notional: 4000 }, 'P-1-abc') };
}

it('sends a paper account the order, keyed by its proposal', async () => {
  const { arcade, buy } = await brokerOn(PAPER);
  expect(await buy()).toBe('sent to Alpaca paper, status accepted');
  expect(arcade.executions.at(-1)).toMatchObject({
    tool_name: 'ArcadeAlpaca.SubmitOrder',
    user_id: 'desk/chief',
    input: { symbol: 'VTI', side: 'buy', notional: '4000.00', client_order_id: 'P-1-abc' },
  });
});

it.each([
  [{ is_paper: false, endpoint: 'https://api.alpaca.markets' }],
  [{ ...PAPER, endpoint: 'https://api.alpaca.markets' }],
  [{ ...PAPER, endpoint: `${PAPER.endpoint}.example.com` }],
  [{ ...PAPER, is_paper: 'true' }],
  [{ ...PAPER, trading_blocked: true }],
  [{}],
  ['paper'],
])('sends no order to the account %j', async (account) => {
  const { arcade, buy } = await brokerOn(account);
  await expect(buy()).rejects.toThrow('no order was sent');
  expect(arcade.executions.map(({ tool_name }) => tool_name)).toEqual(['ArcadeAlpaca.GetAccount']);
});

it('sends no order when the account cannot be read', async () => {
  const { arcade, buy } = await brokerOn(PAPER);
  arcade.failNext({ status: 400 });
  await expect(buy()).rejects.toThrow('ArcadeAlpaca.GetAccount failed');
  expect(arcade.executions).toHaveLength(1);
});
