// The parts of a mandate that the founder chooses, and that no run can teach.
import type { Mandate } from './mandate.ts';

export interface Terms {
  confine?: boolean;
  ships?: Mandate['ships'];
}

const termsOf = ({ confine, ships }: Mandate): Required<Terms> => ({
  confine: confine ?? false,
  ships: ships ?? [],
});

/** A term that is left out stays as it is. */
export function withTerms(mandate: Mandate, terms: Terms): Mandate {
  const { confine: wasConfined, ships: earlier = [], ...rest } = mandate;
  const { confine = wasConfined, ships = earlier } = terms;
  return { ...rest, ...(confine && { confine }), ...(ships.length > 0 && { ships }) };
}

/** A new version has the approved one's terms, except where it states its own. */
export const keepingTerms = (mandate: Mandate, approved: Mandate | undefined): Mandate =>
  withTerms(mandate, {
    confine: mandate.confine ?? approved?.confine,
    ships: mandate.ships ?? approved?.ships,
  });

/** Gives a draft the terms that changed between two approved versions, so that approving it does not change them back. */
export function followingTerms(draft: Mandate, from: Mandate, to: Mandate): Mandate {
  const [before, after] = [termsOf(from), termsOf(to)];
  return withTerms(draft, {
    confine: before.confine === after.confine ? undefined : after.confine,
    ships: JSON.stringify(before.ships) === JSON.stringify(after.ships) ? undefined : after.ships,
  });
}
