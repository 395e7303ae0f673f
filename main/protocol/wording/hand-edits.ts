import type { CompanyReview } from '../company.ts';

const LABELS = { lost: 'An edit of yours is lost', idle: 'An edit of yours does nothing at this setting' };

/** A review's warnings, led by one for each hand edit that the next policy does not keep. */
export function reviewWarnings({ edits, warnings }: Omit<CompanyReview, 'preview'>): string[] {
  const ofEdits = edits.flatMap(({ fate, place, change, inherited }) =>
    fate === 'kept'
      ? []
      : `${inherited ? 'This is not taken over from your policy' : LABELS[fate]}: ${place}, ${change}`,
  );
  return [...ofEdits, ...warnings];
}
