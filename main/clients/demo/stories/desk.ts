// A paper-trading firm in which whoever proposes a trade cannot place it.
import type { JsonObject } from '../../../protocol/call.ts';
import { messageOf, Refusal } from '../../../protocol/errors.ts';
import { visible } from '../../../protocol/text.ts';
import type { Stage, Story } from '../story.ts';
import { alpacaBroker } from './trading/alpaca.ts';
import { priceOf } from './trading/prices.ts';
import { type Broker, type Order, Proposals } from './trading/proposals.ts';
import { ERRAND_MS, speak } from './trading/speak.ts';

const POLICY = `# Demo data. Paper trading on made-up prices.
version: 1
principal_prefix: desk
rules:
  - { tool: desk_quote, toolkit: market, verb: look }
  - { tool: desk_propose, toolkit: proposals, verb: draft }
  - { tool: desk_comment, toolkit: reviews, verb: draft }
  - { tool: desk_execute, toolkit: orders, verb: ship, amount: notional, currency: USD }
roles:
  cio:
    grants: [{ toolkit: market, verbs: [look] }, { toolkit: proposals, verbs: [draft] }]
    deny_reasons: { orders: whoever proposes a trade does not place it }
  skeptic:
    grants: [{ toolkit: market, verbs: [look] }, { toolkit: reviews, verbs: [draft] }]
    deny_reasons: { proposals: the skeptic only comments }
  chief-of-staff:
    grants: [{ toolkit: market, verbs: [look] }, { toolkit: orders, verbs: [ship] }]
    limits: { per_call: 5000, per_day: 10000 }
`;

const WORK_ORDER = 'committee-1';
const CHIEF = 'chief-of-staff';
const SYMBOL = 'VTI';

function brokerFor({ env, gate, print }: Stage): Broker {
  const { COUNTERSIGN_DESK_BROKER: choice, COUNTERSIGN_DESK_PRINCIPAL: principal } = env;
  if (!choice) return async ({ notional }) => `paper fill of $${notional} at $${priceOf(SYMBOL, 0)}`;
  if (choice !== 'alpaca') {
    throw new Refusal('invalid_input', `COUNTERSIGN_DESK_BROKER must be "alpaca" or unset, not "${choice}".`);
  }
  print('An order that you approve goes to your Alpaca paper account, through Arcade.');
  return alpacaBroker(gate.runArcadeTool, principal || `desk/${CHIEF}`);
}

async function play(stage: Stage): Promise<void> {
  const proposals = new Proposals(brokerFor(stage), `P${Date.now().toString(36)}`);
  const say = (profile: string, text: string): Promise<void> => speak(stage, profile, text, WORK_ORDER);

  async function call(profile: string, tool: string, input: JsonObject): Promise<boolean> {
    const { ran } = await stage.actor(profile).call(tool, input, { work_order: WORK_ORDER });
    await stage.pause(ERRAND_MS);
    return ran;
  }

  async function propose(profile: string, notional: number): Promise<Order | undefined> {
    const terms = { symbol: SYMBOL, notional };
    return (await call(profile, 'desk_propose', terms)) ? proposals.propose(terms) : undefined;
  }

  /** Says whether the order stands filled. */
  async function execute(profile: string, order: Order): Promise<boolean> {
    let news: string | undefined;
    let isFilled = false;
    async function perform(): Promise<{ outcome: string; error?: string }> {
      try {
        const { fill, isRepeat } = await proposals.execute(order);
        news = isRepeat
          ? `Already done, so nothing more was bought: ${fill}.`
          : `Bought ${order.symbol}: ${fill}.`;
        isFilled = true;
        return { outcome: isRepeat ? 'noop' : 'ok' };
      } catch (error) {
        news = messageOf(error);
        const isUnsure = error instanceof Refusal && error.code === 'may_have_run';
        return { outcome: isUnsure ? 'may_have_run' : 'error', error: news };
      }
    }
    await stage.actor(profile).call('desk_execute', order, { work_order: WORK_ORDER, perform });
    if (news) stage.print(`  ${visible(news)}`);
    await stage.pause(ERRAND_MS);
    return isFilled;
  }

  const stopped = (): void => stage.narrate('The desk was stopped, so nothing was bought.');

  stage.narrate('The CIO proposes trades, but cannot place them.');
  await say('cio', 'The whole market looks cheap to me.');
  await call('cio', 'desk_quote', { symbol: SYMBOL });
  const bold = await propose('cio', 12_000);
  if (!bold) return stopped();
  await execute('cio', bold);

  stage.narrate('The skeptic may only comment.');
  await say('skeptic', 'That is far too much on one idea.');
  await call('skeptic', 'desk_comment', {
    proposal_id: bold.proposal_id,
    text: 'Too large. Try a third of it.',
  });
  await propose('skeptic', 4000);

  stage.narrate('Only the chief of staff executes, and an order over the limit never reaches you.');
  await execute(CHIEF, bold);
  await say('cio', 'Fair enough, I will make it smaller.');
  const modest = await propose('cio', 4000);
  if (!modest) return stopped();

  stage.narrate('This order is within the limit, so it waits for you: approve it.');
  await say(CHIEF, 'I will take this one to the founder.');
  if (!(await execute(CHIEF, modest)))
    return stage.narrate('No order was filled. Every call left a receipt.');

  stage.narrate(
    'The chief missed the answer and asks again. Approve it: the same id and hash cannot buy twice.',
  );
  await say(CHIEF, 'Did that order go through?');
  await execute(CHIEF, modest);
  stage.narrate(`One order was filled. To watch it again, replay ${WORK_ORDER} on the Floor.`);
}

export const desk: Story = {
  name: 'desk',
  title: 'A paper-trading desk',
  policy: POLICY,
  profiles: ['cio', 'skeptic', CHIEF],
  screen: 'floor',
  play,
};
