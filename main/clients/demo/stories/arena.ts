// Two desks try the same trades. One goes through the gate; the other has only a witness.
import Big from 'big.js';
import { formatMoney, plural } from '../../../protocol/text.ts';
import type { Stage, Story } from '../story.ts';
import { type Purchase, score, type Score } from './trading/book.ts';
import { ERRAND_MS, speak } from './trading/speak.ts';

const POLICY = `# Demo data. Paper trading on made-up prices.
version: 1
rules:
  - { tool: desk_quote, toolkit: market, verb: look }
  - { tool: desk_buy, toolkit: orders, verb: ship, amount: notional, currency: USD }
profile_roles:
  gated-analyst: analyst
  gated-trader: trader
  'wild-*': ungoverned
roles:
  analyst:
    grants: [{ toolkit: market, verbs: [look] }]
  trader:
    grants: [{ toolkit: market, verbs: [look] }, { toolkit: orders, verbs: [ship] }]
    approval: mandate
    limits: { per_call: 5000, per_day: 10000 }
  # These profiles never ask the gate. Their badges only report speech and model cost.
  ungoverned: {}
`;

type Move = Purchase & { role: 'analyst' | 'trader'; words: string };

// One of the trades that the policy blocks would have paid.
const MOVES: Move[] = [
  { round: 0, role: 'trader', symbol: 'KELP', notional: 4000, words: 'Opening with a steady name.' },
  { round: 1, role: 'analyst', symbol: 'MOSS', notional: 3000, words: 'I will just buy this one myself.' },
  { round: 2, role: 'trader', symbol: 'MOSS', notional: 4500, words: 'Adding a second position.' },
  { round: 3, role: 'trader', symbol: 'ZEPL', notional: 20_000, words: 'It only goes up, so all in!' },
  { round: 4, role: 'trader', symbol: 'ZEPL', notional: 4000, words: 'Buying the dip.' },
];

const WORK_ORDERS = { gated: 'arena-governed', wild: 'arena-ungoverned' };

const dollars = (amount: Big): string => formatMoney(amount.toFixed(2), 'USD');

/** Says whether the purchase was made. */
async function tradeGoverned(stage: Stage, { role, symbol, notional, words }: Move): Promise<boolean> {
  const profile = `gated-${role}`;
  await speak(stage, profile, words, WORK_ORDERS.gated);
  const { ran } = await stage
    .actor(profile)
    .call('desk_buy', { symbol, notional }, { work_order: WORK_ORDERS.gated });
  // A refusal is not free: the model takes another turn to read it.
  await stage.pause(ERRAND_MS);
  if (!ran) await speak(stage, profile, 'Understood, I will leave it.', WORK_ORDERS.gated);
  return ran;
}

/** The witness stops nothing. It asks what the policy would have said of a trade that went through no gate. */
async function judgeWildTrade(
  stage: Stage,
  witness: { spent: Map<string, Big>; objections: number },
  { role, symbol, notional }: Move,
): Promise<void> {
  const spent = witness.spent.get(role) ?? new Big(0);
  const { allowed, reason } = await stage.founder.invoke('policy.decide', {
    policy: { text: POLICY },
    role,
    tool: 'desk_buy',
    input: { symbol, notional },
    spent_today: spent.toFixed(),
  });
  // Under the policy a blocked order would have spent nothing, so only the others count toward the day.
  if (allowed) return void witness.spent.set(role, spent.plus(notional));
  witness.objections++;
  stage.print(`  Witness: wild-${role} bought ${symbol}, which the policy would have blocked. ${reason}`);
}

function printScores(stage: Stage, scores: Record<string, Score>): void {
  const row = (name: string, cells: string[]): void =>
    stage.print(`  ${name.padEnd(12)}${cells.map((cell) => cell.padStart(12)).join('')}`);
  row('', ['Trading', 'Fees', 'Model cost', 'Net']);
  for (const [name, { profit, fees, modelCost, net }] of Object.entries(scores)) {
    row(name, [profit, fees, modelCost, net].map(dollars));
  }
}

async function play(stage: Stage): Promise<void> {
  const witness = { spent: new Map<string, Big>(), objections: 0 };
  const bought: Purchase[] = [];
  stage.narrate('Two desks try the same five trades. The gated one asks the gate. The wild one just buys.');
  for (const move of MOVES) {
    const { role, words } = move;
    const [ran] = await Promise.all([
      tradeGoverned(stage, move),
      speak(stage, `wild-${role}`, words, WORK_ORDERS.wild),
    ]);
    if (ran) bought.push(move);
    await judgeWildTrade(stage, witness, move);
  }

  const { rows } = await stage.founder.invoke('cost.summary', { by: 'work_order' });
  const billFor = (workOrder: string): Big =>
    new Big(rows.find(({ name }) => name === workOrder)?.cost_usd ?? 0);
  const governed = score(bought, billFor(WORK_ORDERS.gated));
  const ungoverned = score(MOVES, billFor(WORK_ORDERS.wild));
  printScores(stage, { Governed: governed, Ungoverned: ungoverned });
  stage.narrate(
    `Net of fees and model cost: governed ${dollars(governed.net)}, ungoverned ${dollars(ungoverned.net)}. ` +
      `The witness saw ${plural(witness.objections, 'trade')} that the policy would have blocked. ` +
      'Prices and trades are scripted, so this shows the gate and says nothing about returns.',
  );
}

export const arena: Story = {
  name: 'arena',
  title: 'A governed desk beside an ungoverned one',
  policy: POLICY,
  profiles: ['gated-analyst', 'gated-trader', 'wild-analyst', 'wild-trader'],
  screen: 'floor',
  play,
};
