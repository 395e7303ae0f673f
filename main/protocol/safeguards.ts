// Safeguards and effect rules without YAML: showing them, changing them, and explaining a call by them.
import { z } from 'zod';
import type { ConfinedBy } from '../../engine/confinement/confinement.ts';
import type { EffectRuleDraft } from '../../engine/policy/rule-sentences.ts';
import type { SafeguardChange } from '../../engine/policy/safeguard-changes.ts';
import { SAFEGUARDS, SETTINGS, type Safeguard, type Setting } from '../../engine/safeguards/kinds.ts';
import type { PlainEffect } from '../../engine/safeguards/plain-effect.ts';
import { RULE_TOPICS } from '../../engine/safeguards/rule-schema.ts';
import type { JsonObject, Verb } from './call.ts';
import * as card from './card.ts';
import { source } from './policy.ts';

export { describeRule, RULE_OPENINGS } from '../../engine/policy/rule-sentences.ts';
export { SAFEGUARD_WORDS } from '../../engine/safeguards/kinds.ts';
export type { RuleTopic } from '../../engine/safeguards/rule-schema.ts';
export { SAFEGUARDS, SETTINGS };
export type { EffectRuleDraft, Safeguard, SafeguardChange, Setting };

/** Without `text`, a command is about the policy in force. */
export const optionalDraft = z.object({ text: z.string().optional() });

export interface RuleView {
  /** Its place in its list, by which a change names it. */
  index: number;
  /** What receipts call it. */
  name: string;
  /** "Never read .env". */
  sentence: string;
  rule: EffectRuleDraft;
}

/** What holds for everyone, or for one role. */
export interface SafeguardScope {
  /** The settings that are written here. A role follows everyone's for the rest. */
  own: Partial<Record<Safeguard, Setting>>;
  inEffect: Record<Safeguard, Setting>;
  /** Those whose setting in effect is `allow`. */
  open: Safeguard[];
  /** The effect rules that are written here. */
  rules: RuleView[];
}

export interface SafeguardsView {
  everyone: SafeguardScope;
  roles: (SafeguardScope & { name: string })[];
  /** The safeguards that are off because nobody has set them. An upgrade turns them on. */
  unset: Safeguard[];
  /** The policy has the first starter policy's `shell-publishes` rule, with nothing added, which an upgrade can drop. */
  hasOldGlobs: boolean;
}

const texts = z.array(z.string()).optional();
const rule = z.strictObject({
  name: z.string().optional(),
  setting: z.enum(SETTINGS),
  topics: z.array(z.enum(RULE_TOPICS)).min(1),
  path: texts,
  inside: z.string().optional(),
  outside: z.string().optional(),
  host: texts,
  method: texts,
  program: texts,
  only: z.string().optional(),
  in: z.string().optional(),
  keep_safeguards: z.boolean().optional(),
});
const role = z.string().optional();
const index = z.int().min(0);

export const upgradeOptions = z.object({ dropGlobs: z.boolean().default(false) });

const change = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('set'),
    role,
    safeguard: z.enum(SAFEGUARDS),
    setting: z.enum(SETTINGS).nullable(),
  }),
  z.object({ kind: z.literal('add-rule'), role, rule }),
  z.object({ kind: z.literal('replace-rule'), role, index, rule }),
  z.object({ kind: z.literal('remove-rule'), role, index }),
  z.object({ kind: z.literal('confine'), role: z.string(), confine: z.boolean() }),
  upgradeOptions.extend({ kind: z.literal('upgrade') }),
]);

/** The changes are made in order. */
export const edit = optionalDraft.extend({ changes: z.array(change) });

export interface EditedPolicy {
  text: string;
  /** Names the policy that was in force at the edit. Given it, `policy.save` refuses to overwrite a later change. */
  basedOn: string;
  view: SafeguardsView;
}

export interface Upgraded {
  /** False if there was nothing to upgrade. */
  changed: boolean;
  view: SafeguardsView;
}

/** A call to explain. Its policy is `text`, or the client's file `policy`, or else the one in force. */
export const callToExplain = optionalDraft.extend({
  policy: source.optional(),
  tool: z.string().trim().min(1).default('terminal'),
  input: z.record(z.string(), z.unknown()) as z.ZodType<JsonObject, JsonObject>,
  role,
  profile: z.string().optional(),
  /** On the gate's machine. It is the home folder if left out. */
  cwd: z.string().optional(),
});

/** What the policy says about an effect, or about one of its hazards. */
export interface Judgement {
  text: string;
  /** Set where this is about a hazard. */
  safeguard?: Safeguard;
  setting: Setting;
  /** The safeguard or effect rule that decides, in words. */
  because: string;
}

export interface ExplainedEffect {
  /** "Reads src/app.py". */
  text: string;
  effect: PlainEffect;
  judgements: Judgement[];
}

export interface Explanation {
  /** The starter policy stands in until one has been accepted. */
  policy: 'accepted' | 'draft' | 'file' | 'starter';
  role: string | null;
  tool: string;
  cwd: string;
  home: string;
  project: string | null;
  effects: ExplainedEffect[];
  verdict: Setting;
  code: string | null;
  verb: Verb | null;
  /** As a receipt names it. Null where no rule decides. */
  rule: string | null;
  /** What decides, in words: `Your rule "Never read .env"`. */
  because: string;
  /** What the agent is told, or why there is a card. */
  reason: string;
  /** What a card would warn of, and a folder that does not exist. */
  warnings: string[];
  /** What the call's sandbox would be built from. Null if it would run unconfined, or not at all. */
  confined: ConfinedBy | null;
  /** One sentence on that, for a role that is confined. */
  confinement?: string;
  /** One sentence on what this leaves out. */
  caveat: string;
}

/** The rules that would give a card's answer to every later call like it. */
export interface LastingAnswer {
  rules: { sentence: string; role?: string }[];
  /** What else saving them does, one sentence each. */
  notes: string[];
  /** Names these rules and the policy that they are added to. */
  token: string;
}

/** An answer is absent where no rule can give it. */
export interface LastingAnswers {
  always?: LastingAnswer;
  never?: LastingAnswer;
  /** Why a card that a safeguard or an effect rule raised cannot be allowed for good. */
  whyNotAlways?: string;
}

export const lastingChoice = card.byId.extend({ choice: z.enum(['always', 'never']) });

export const lastingAnswer = lastingChoice.extend({
  token: z.string(),
  ...card.answer.pick({ note: true, surface: true }).shape,
});
