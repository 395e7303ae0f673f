// Orders through the founder's own ArcadeAlpaca toolkit, for a paper account only.
import { isObject, type JsonObject, type Verb } from '../../../../protocol/call.ts';
import { Refusal } from '../../../../protocol/errors.ts';
import type { DemoGate } from '../../../launcher.ts';
import type { Broker } from './proposals.ts';

const PAPER_ENDPOINT = /^https:\/\/paper-api\.alpaca\.markets\/?$/;

export function alpacaBroker(run: DemoGate['runArcadeTool'], principal: string): Broker {
  async function ask(name: string, verb: Verb, input: JsonObject, key: string): Promise<JsonObject> {
    const tool = `ArcadeAlpaca.${name}`;
    const idempotencyKey = `${key}-${name}`;
    const { outcome, result, error } = await run({ tool, input, principal, verb, idempotencyKey });
    if (outcome === 'ok') return isObject(result) ? result : {};
    const code = outcome === 'may_have_run' ? outcome : 'arcade_failed';
    throw new Refusal(code, `${tool} failed: ${error ?? outcome}`);
  }

  return async ({ symbol, notional }, key) => {
    // Asked before every order, since the toolkit's keys can be changed at any time.
    const account = await ask('GetAccount', 'look', {}, key);
    const isPaperEndpoint = typeof account.endpoint === 'string' && PAPER_ENDPOINT.test(account.endpoint);
    if (account.is_paper !== true || !isPaperEndpoint) {
      throw new Refusal('not_paper', 'The Alpaca account is not a paper account, so no order was sent.');
    }
    if (account.trading_blocked || account.account_blocked) {
      throw new Refusal('blocked', 'The Alpaca paper account is blocked from trading, so no order was sent.');
    }
    const terms = {
      symbol,
      side: 'buy',
      notional: notional.toFixed(2),
      order_type: 'market',
      time_in_force: 'day',
    };
    const { status } = await ask('SubmitOrder', 'ship', { ...terms, client_order_id: key }, key);
    return `sent to Alpaca paper, status ${typeof status === 'string' ? status : 'unknown'}`;
  };
}
