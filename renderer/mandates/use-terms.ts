// The confinement and named ships that the founder has chosen for a job and not yet approved.
import { useState } from 'react';
import {
  MOST_SHIPS_A_RUN,
  type JobDetail,
  type TermsChoice,
  type TermsPreview,
} from '../../main/protocol/mandates.ts';
import { useCommand, useUnsavedWork } from '../ui/index.ts';

interface Typed {
  confine?: boolean;
  /** By a ship's name, how often it may run, as typed. Null for one that was unticked. */
  counts: ReadonlyMap<string, string | null>;
}

export interface TermsForm {
  confine: boolean;
  /** Null for a ship that is not ticked. */
  countOf: (name: string) => string | null;
  setConfine: (confine: boolean) => void;
  setCount: (name: string, count: string | null) => void;
  reset: () => void;
  /** What to approve. Undefined while a count is not a usable number. */
  choice?: TermsChoice;
  isChanged: boolean;
  preview?: TermsPreview;
  error?: string;
}

const UNTOUCHED: Typed = { counts: new Map() };

export const isCount = (text: string): boolean => /^[1-9]\d*$/.test(text) && Number(text) <= MOST_SHIPS_A_RUN;

/** The choices outlast an edit of the rules, and are dropped when another version is approved. */
export function useTerms({ key: job, terms, approved }: JobDetail): TermsForm {
  const [state, setState] = useState({ ...UNTOUCHED, since: approved?.sha256 });
  if (state.since !== approved?.sha256) setState({ ...UNTOUCHED, since: approved?.sha256 });
  const offered = terms?.ships ?? [];
  const stored = new Map(offered.map(({ name, perRun }) => [name, perRun > 0 ? String(perRun) : null]));
  const countOf = (name: string): string | null =>
    (state.counts.has(name) ? state.counts : stored).get(name) ?? null;
  const confine = state.confine ?? terms?.confine ?? false;
  const changed = offered.filter(({ name }) => countOf(name) !== stored.get(name));
  const isValid = changed.every(({ name }) => isCount(countOf(name) ?? '1'));
  const ships = changed.map(({ name }) => ({ name, perRun: Number(countOf(name)) }));
  const choice = isValid ? { confine, ships } : undefined;
  const { data: preview, error } = useCommand(
    'mandate.previewTerms',
    { job, confine, ships: isValid ? ships : [] },
    { enabled: terms !== undefined, keepPrevious: true },
  );
  const isChanged = changed.length > 0 || confine !== (terms?.confine ?? false);
  useUnsavedWork(isChanged);
  return {
    ...{ isChanged, confine, countOf, choice, preview, error },
    setConfine: (wanted) => setState({ ...state, confine: wanted }),
    setCount: (name, count) => setState({ ...state, counts: new Map(state.counts).set(name, count) }),
    reset: () => setState({ ...UNTOUCHED, since: state.since }),
  };
}
