import Big from 'big.js';

export interface Charge {
  /** Its receipt's place in the chain. */
  seq: number;
  amount: Big;
  currency: string;
  claimedAt?: number;
  /** Set if the call goes over a limit, and to `asked` until the founder has answered. */
  exception?: 'asked' | 'made';
}

/** A charge counts for the day on which it was claimed, and until then for every day. */
const counts = ({ claimedAt = Infinity }: Charge, dayStart: number): boolean => claimedAt >= dayStart;

/** One role's charges by receipt id, oldest first. A day's total is kept up to date, so that no call adds them all up. */
export class RoleCharges {
  readonly #all = new Map<string, Charge>();
  readonly #exceptions = new Map<string, Charge>();
  #total?: { dayStart: number; sum: Big };

  entries(): Iterable<[receiptId: string, Charge]> {
    return this.#all.entries();
  }

  /** An undefined `charge` removes the receipt's. */
  set(id: string, charge: Charge | undefined): void {
    const [earlier, total] = [this.#all.get(id), this.#total];
    if (total && earlier && counts(earlier, total.dayStart)) total.sum = total.sum.minus(earlier.amount);
    if (total && charge && counts(charge, total.dayStart)) total.sum = total.sum.plus(charge.amount);
    if (charge) this.#all.set(id, charge);
    else this.#all.delete(id);
    if (charge?.exception) this.#exceptions.set(id, charge);
    else this.#exceptions.delete(id);
  }

  dropClaimedBefore(time: number): void {
    for (const [id, charge] of this.#all) {
      if (counts(charge, time)) return;
      this.set(id, undefined);
    }
  }

  since(dayStart: number): Charge[] {
    return [...this.#all.values()].filter((charge) => counts(charge, dayStart));
  }

  spent(dayStart: number): Big {
    if (this.#total?.dayStart !== dayStart) {
      const sum = this.since(dayStart).reduce((total, { amount }) => total.plus(amount), new Big(0));
      this.#total = { dayStart, sum };
    }
    return this.#total.sum;
  }

  /** Without one receipt's charge, and without the exceptions that `isLeftOut` picks. */
  spentWithout(dayStart: number, id: string, isLeftOut: (exception: Charge) => boolean): Big {
    const leftOut = new Set([this.#all.get(id), ...this.#exceptions.values().filter(isLeftOut)]);
    return [...leftOut].reduce(
      (sum, charge) => (charge && counts(charge, dayStart) ? sum.minus(charge.amount) : sum),
      this.spent(dayStart),
    );
  }
}
