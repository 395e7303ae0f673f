// A ticket starts one permitted command in its sandbox, once. It stands in the command that the host is given to run.
import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import type { JsonObject } from '../../../engine/json.ts';
import { commandLine } from '../../../engine/text/words.ts';
import { CLAIM_SPAN } from '../../gate/calls/call-state.ts';
import type { Admission } from '../../gate/ports.ts';
import type { Clock } from '../../system/clock.ts';

export type Ticket = Admission & { id: string };

export class Tickets {
  readonly #folder: string;
  readonly #clock: Clock;
  readonly #unused = new Map<string, Ticket>();
  /** By receipt. A host that asks again is given the same input, even one whose ticket is used. */
  readonly #inputs = new Map<string, JsonObject>();

  constructor(folder: string, clock: Clock) {
    this.#folder = folder;
    this.#clock = clock;
  }

  issue(admission: Admission): Ticket {
    const { receiptId, input, confined } = admission;
    const id = randomBytes(16).toString('hex');
    const ticket = { ...admission, id };
    this.#unused.set(id, ticket);
    this.#inputs.set(receiptId, { ...input, command: this.#wrap(id, confined.command) });
    this.#clock.after(CLAIM_SPAN, () => {
      this.#unused.delete(id);
      this.#inputs.delete(receiptId);
    });
    return ticket;
  }

  /**
   * Nothing reads the here-document. It keeps the command in sight of the host's own checks, and of its user. The braces
   * let a host add to the last line, as with `; pwd`.
   */
  #wrap(id: string, command: string): string {
    const [ticket, enter] = [id, 'enter.sh'].map((name) => commandLine([join(this.#folder, name)]));
    const end = `CONFINED_${id.slice(0, 12)}`;
    return `{ COUNTERSIGN_TICKET=${ticket} . ${enter} 9<<'${end}'\n${command}\n${end}\n}`;
  }

  inputFor(receiptId: string): JsonObject | undefined {
    return this.#inputs.get(receiptId);
  }

  take(id: string): Ticket | undefined {
    const ticket = this.#unused.get(id);
    this.#unused.delete(id);
    return ticket;
  }
}
