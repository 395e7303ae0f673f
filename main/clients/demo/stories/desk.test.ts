import { expect, it, onTestFinished } from 'vitest';
import { defineTool } from '../../../../test/stand-ins/arcade-tools.ts';
import { startArcade } from '../../../../test/stand-ins/arcade.ts';
import { playStory } from '../../../../test/support/demo.ts';
import { desk } from './desk.ts';

const executions = (receipts) =>
  receipts
    .filter(({ tool }) => tool === 'desk_execute')
    .map(
      ({ profile, amount, decision, code, outcome }) =>
        `${profile} ${amount ?? '-'} ${decision} ${code ?? outcome}`,
    );

async function playWithAlpaca(account: object) {
  const results = {
    'ArcadeAlpaca.GetAccount': () => account,
    'ArcadeAlpaca.SubmitOrder': () => ({ status: 'accepted' }),
  };
  const arcade = await startArcade({ tools: Object.keys(results).map((name) => defineTool(name)), results });
  onTestFinished(() => arcade.close());
  const played = await playStory(desk, {
    answer: () => true,
    env: { ...arcade.env, COUNTERSIGN_DESK_BROKER: 'alpaca' },
  });
  return {
    ...played,
    orders: arcade.executions.filter(({ tool_name }) => tool_name.includes('SubmitOrder')),
  };
}

it('lets only the chief of staff execute, on a card, and buys once despite a retry', async () => {
  const { receipts, output } = await playStory(desk, { answer: () => true });
  expect(executions(receipts)).toEqual([
    'cio - denied no_grant',
    'chief-of-staff 12000 denied per_call',
    'chief-of-staff 4000 approved ok',
    'chief-of-staff 4000 approved noop',
  ]);
  expect(receipts.filter(({ role }) => role === 'skeptic')).toMatchObject([
    { tool: 'desk_comment', decision: 'allowed' },
    { tool: 'desk_propose', code: 'no_grant' },
  ]);
  expect(output.match(/Bought VTI/g)).toHaveLength(1);
  expect(output).toContain('demo data');
});

it.each([
  ['refused', () => false],
  ['needs_human', undefined],
])('buys nothing when the card ends as %s', async (code, answer) => {
  const { receipts, output } = await playStory(desk, { answer });
  expect(receipts.at(-1)).toMatchObject({ tool: 'desk_execute', code });
  expect(output).not.toContain('Bought');
});

it('sends one order to an Alpaca paper account', async () => {
  const { orders, receipts } = await playWithAlpaca({
    is_paper: true,
    endpoint: 'https://paper-api.alpaca.markets',
  });
  const { proposal_id, hash } = receipts.at(-1)!.input!;
  expect(orders).toMatchObject([
    { user_id: 'desk/chief-of-staff', input: { client_order_id: `${proposal_id}-${hash}` } },
  ]);
});

it('refuses a live Alpaca account, even on an approved card', async () => {
  const { orders, receipts, output } = await playWithAlpaca({
    is_paper: false,
    endpoint: 'https://api.alpaca.markets',
  });
  expect(orders).toEqual([]);
  expect(receipts.at(-1)).toMatchObject({ decision: 'approved', outcome: 'error' });
  expect(output).toContain('not a paper account');
});

it('refuses a broker that it does not know', async () => {
  await expect(playStory(desk, { env: { COUNTERSIGN_DESK_BROKER: 'live' } })).rejects.toThrow(
    'must be "alpaca" or unset',
  );
});
