// The shape of `safeguards:` and `effect_rules:` in a policy.
import { z } from 'zod';
import { flag, lowerCased, oneOf, policyText } from '../policy/words.ts';
import { SAFEGUARDS, SETTINGS, type Safeguard, type Setting } from './kinds.ts';

export const PATH_USES = ['read', 'change', 'delete'] as const;
export const RULE_TOPICS = [...PATH_USES, 'request', 'run', ...SAFEGUARDS] as const;
/** What a rule is about: a use of a path, a request, a program, or the hazards of one safeguard. */
export type RuleTopic = (typeof RULE_TOPICS)[number];

const asList = (value: unknown): unknown => (value == null || Array.isArray(value) ? value : [value]);
const oneOrMore = <Item extends z.ZodType>(item: Item) =>
  z.preprocess(asList, z.array(item).min(1, 'It is empty').optional());

/** People write `ask` for `card`, since that is what a card does. */
const askAsCard = (value: unknown): unknown => (lowerCased(value) === 'ask' ? 'card' : value);
const setting = z.preprocess(askAsCard, oneOf(SETTINGS)).nullish();

export const safeguardsSchema = z.strictObject(
  Object.fromEntries(SAFEGUARDS.map((kind) => [kind, setting])) as Record<Safeguard, typeof setting>,
);

const topics = oneOrMore(oneOf(RULE_TOPICS));

export const effectRuleSchema = z.strictObject({
  name: policyText.nullish(),
  deny: topics,
  card: topics,
  ask: topics,
  allow: topics,
  path: oneOrMore(policyText),
  inside: policyText.nullish(),
  outside: policyText.nullish(),
  host: oneOrMore(policyText),
  method: oneOrMore(policyText),
  program: oneOrMore(policyText),
  only: policyText.nullish(),
  in: policyText.nullish(),
  /** An `allow` is then an exception to other effect rules only, and safeguards still ask. */
  keep_safeguards: flag.optional(),
});

export type SafeguardSettings = Partial<Record<Safeguard, Setting | null>>;
export type EffectRuleEntry = z.output<typeof effectRuleSchema>;
