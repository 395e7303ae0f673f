// Turns what the founder asked for into a policy text, on whatever policy is in force at that moment.
import type {
  EditedPolicy,
  EffectRuleDraft,
  SafeguardChange,
  SafeguardsView,
} from '../../main/protocol/safeguards.ts';
import { invoke } from '../ui/index.ts';
import { scopeOf } from './settings.ts';

/** A rule, and the role that it is written under. */
export interface PlacedRule {
  rule: EffectRuleDraft;
  role?: string;
}

/**
 * A rule is named by what it says and not by its place, because a card or an edit on disk may move it while a
 * dialog is open. With only `from` it is removed, and with only `to` it is added.
 */
export type Intent =
  | Extract<SafeguardChange, { kind: 'set' | 'upgrade' | 'confine' }>
  | { kind: 'rule'; from?: PlacedRule; to?: PlacedRule };

export interface Proposal extends EditedPolicy {
  before: SafeguardsView;
  changesNothing: boolean;
}

const canonical = (rule: EffectRuleDraft): string => JSON.stringify(rule, Object.keys(rule).sort());

export const isSameRule = (first: EffectRuleDraft, second: EffectRuleDraft): boolean =>
  canonical(first) === canonical(second);

function changesFor(intent: Intent, view: SafeguardsView): SafeguardChange[] {
  if (intent.kind !== 'rule') return [intent];
  const { from, to } = intent;
  const old = from && scopeOf(view, from.role)?.rules.find(({ rule }) => isSameRule(rule, from.rule));
  if (old && to && to.role === from.role) return [{ kind: 'replace-rule', index: old.index, ...to }];
  const changes: SafeguardChange[] = old ? [{ kind: 'remove-rule', role: from.role, index: old.index }] : [];
  return to ? [...changes, { kind: 'add-rule', ...to }] : changes;
}

/** It saves nothing. It rejects if the policy would not load. */
export async function propose(intent: Intent): Promise<Proposal> {
  // An edit with no changes gives the text, its view and its revision as of one moment.
  const { text, view: before, basedOn } = await invoke('safeguards.edit', { changes: [] });
  const edited = await invoke('safeguards.edit', { text, changes: changesFor(intent, before) });
  return { ...edited, basedOn, before, changesNothing: edited.text === text };
}
