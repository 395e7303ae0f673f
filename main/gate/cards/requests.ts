import { MINUTE } from '../../../engine/durations.ts';
import { messageOf, Refusal } from '../../../engine/errors.ts';
import { canonicalJson } from '../../../engine/json.ts';
import { visible } from '../../../engine/text/visible.ts';
import type { Caller } from '../../protocol/caller.ts';
import { approverOf, type CardAnswer, type RequestCard } from '../../protocol/card.ts';
import type { Requested } from '../../protocol/client.ts';
import { parseInput } from '../../protocol/input.ts';
import type { Clock } from '../../system/clock.ts';
import type { Command, RequestText } from '../command.ts';
import type { ConnectedDevices } from '../devices/connected.ts';
import type { Receipts } from '../receipts/receipts.ts';
import type { Collection } from '../store/collection.ts';
import type { Store } from '../store/store.ts';
import { newCardId, type Cards } from './cards.ts';

interface StoredRequest {
  id: string;
  command: string;
  input: unknown;
  caller: Caller;
  text: RequestText;
  raisedAt: number;
}

interface RequestsUses {
  store: Store;
  cards: Cards;
  receipts: Receipts;
  clock: Clock;
  devices: Pick<ConnectedDevices, 'canAnswer'>;
  commandNamed(name: string): Command;
}

const REQUESTS_PER_CALLER = 20;

export function nameOf(caller: Caller): string {
  if (caller.kind === 'badge') return caller.profile;
  if (caller.kind === 'founder' && caller.device.name) return `the founder (${caller.device.name})`;
  return { founder: 'the founder', cli: 'the command line', file: 'a file edit' }[caller.kind];
}

/** Commands that would loosen something, kept as cards until the founder answers. Their inputs are stored. */
export class Requests {
  readonly #uses: RequestsUses;
  readonly #stored: Collection<StoredRequest>;
  readonly #outcomes = new Map<string, PromiseWithResolvers<Requested<unknown>>>();

  constructor(uses: RequestsUses) {
    this.#uses = uses;
    this.#stored = uses.store.collection('requests');
  }

  /** Asks for the command `name`, which `loosens`. It runs at once only if it says that this input loosens nothing. */
  async ask(name: string, input: unknown, caller: Caller): Promise<Requested<unknown>> {
    const command = this.#uses.commandNamed(name);
    const parsed = parseInput(command.input, input);
    if (command.prepare) await command.prepare(parsed, caller);
    const text = command.describe ? command.describe(parsed, caller) : { title: name };
    if (!text) return { state: 'done', output: await command.run(parsed, caller) };

    this.dropStale(name);
    const others = this.#stored.values().filter((request) => nameOf(request.caller) === nameOf(caller));
    let request = others.find(
      (other) => other.command === name && canonicalJson(other.input) === canonicalJson(input),
    );
    if (!request) {
      if (others.length >= REQUESTS_PER_CALLER)
        throw new Refusal('overflow', 'Too many requests are waiting already.');
      request = { id: newCardId(), command: name, input, caller, text, raisedAt: this.#uses.clock.now() };
      this.#stored.set(request.id, request);
      this.#raise(request);
    }
    return { state: 'waiting', cardId: request.id, reachable: this.#uses.devices.canAnswer(name) };
  }

  /** Raises the cards of requests that were kept. */
  restore(): void {
    this.dropStale();
    for (const request of this.#stored.values()) if (!this.#outcomes.has(request.id)) this.#raise(request);
  }

  /** Withdraws each request that no longer means what its card says. Describing one can be slow, so name the commands if you can. */
  dropStale(...commands: string[]): void {
    for (const request of this.#stored.values()) {
      if ((commands.length > 0 && !commands.includes(request.command)) || this.#isCurrent(request)) continue;
      this.#stored.delete(request.id);
      this.#uses.cards.withdraw(request.id);
      this.#finish(request.id, { state: 'denied', reason: 'Things changed before the founder answered.' });
    }
  }

  #isCurrent({ command: name, input, caller, text }: StoredRequest): boolean {
    try {
      const { describe, input: schema } = this.#uses.commandNamed(name);
      return !describe || canonicalJson(describe(parseInput(schema, input), caller)) === canonicalJson(text);
    } catch {
      return false;
    }
  }

  /** How the request ends. */
  outcomeOf(cardId: string): Promise<Requested<unknown>> {
    const outcome = this.#outcomes.get(cardId);
    if (!outcome) throw new Refusal('not_found', 'That request is no longer waiting.');
    return outcome.promise;
  }

  #finish(id: string, outcome: Requested<unknown>): void {
    this.#outcomes.get(id)?.resolve(outcome);
    // Long enough for the asker's next poll.
    this.#uses.clock.after(MINUTE, () => this.#outcomes.delete(id));
  }

  #raise(request: StoredRequest): void {
    const { id, command, caller, text, raisedAt } = request;
    const card: RequestCard = {
      kind: 'request',
      id,
      command,
      raisedAt,
      askedBy: nameOf(caller),
      title: visible(text.title),
      lines: text.lines ?? [],
      diff: text.diff,
      policyText: text.policyText,
      warnings: text.warnings ?? [],
    };
    this.#outcomes.set(id, Promise.withResolvers());
    this.#uses.cards.raise(card, { onAnswer: (answer) => this.#answer(request, answer) });
  }

  async #answer(request: StoredRequest, answer: CardAnswer): Promise<void> {
    const { approve, note } = answer;
    const { id, input, caller, text } = request;
    try {
      this.#stored.delete(id);
      if (approve && !this.#isCurrent(request))
        throw new Refusal('stale', 'Things have changed since this was asked, so nothing was done.');
      this.#uses.receipts.record('request', {
        decision: approve ? 'approved' : 'denied',
        reason: `${text.title} (asked by ${nameOf(caller)})`,
        approver: approverOf(answer),
      });
      if (!approve)
        return this.#finish(id, { state: 'denied', reason: `The founder said no.${note ? ` ${note}` : ''}` });
      const command = this.#uses.commandNamed(request.command);
      this.#finish(id, {
        state: 'done',
        output: await command.run(parseInput(command.input, input), caller),
      });
    } catch (error) {
      this.#finish(id, { state: 'denied', reason: messageOf(error) });
      throw error;
    }
  }
}
