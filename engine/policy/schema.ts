// The shape of policy.yaml. What one part says about another is checked in load.ts.
import { z } from 'zod';
import { VERBS } from '../call.ts';
import { DAY, HOUR, MINUTE, SECOND } from '../durations.ts';
import { isObject, type JsonObject } from '../json.ts';
import { programsSchema } from '../safeguards/programs/tables.ts';
import { effectRuleSchema, safeguardsSchema } from '../safeguards/rule-schema.ts';
import { parseAmount } from './amount.ts';
import { asFlag, flag, LONGEST_PATTERN, oneOf, policyText as name } from './words.ts';

export const writtenAmount = z
  .union([z.number(), z.string()], 'Write an amount such as 500')
  .refine(parseAmount, { error: ({ input }) => `"${input}" is not a plain amount. Write it like 1200.50` });

const amountSchema = writtenAmount.transform((value) => parseAmount(value) ?? z.NEVER);

export const limitsSchema = z.strictObject({
  per_call: amountSchema.nullish(),
  per_day: amountSchema.nullish(),
});

const matchers = z.record(z.string(), z.unknown()).refine(
  (given) =>
    Object.values(given)
      .flat()
      .every((item) => typeof item !== 'string' || item.length <= LONGEST_PATTERN),
  `A pattern is longer than ${LONGEST_PATTERN} characters`,
) as z.ZodType<JsonObject>;

export const ruleSchema = z.strictObject({
  name: name.nullish(),
  tool: name,
  verb: oneOf(VERBS),
  input: matchers.nullish(),
  toolkit: name.nullish(),
  amount: name.nullish(),
  unit: oneOf(['cents', 'minor', 'dollars', 'major']).nullish(),
  currency: z
    .string()
    .trim()
    .regex(/^[a-z]{3,5}$/i, 'Use a currency code such as USD')
    .toUpperCase()
    .nullish(),
  exit: flag.nullish(),
});

/** The two lists of rules are easily mixed up, and each key would otherwise be reported by itself. */
function refuseEffectRule(value: unknown, context: z.RefinementCtx): unknown {
  if (isObject(value) && !value.tool && ['deny', 'card', 'ask', 'allow'].some((key) => key in value))
    context.addIssue({ code: 'custom', message: 'It is a rule about effects. Move it under effect_rules' });
  return value;
}

const role = z.strictObject({
  grants: z
    .array(
      z.strictObject({ toolkit: name, verbs: z.array(oneOf(VERBS)).nullish(), owns: matchers.nullish() }),
    )
    .nullish(),
  principal: name.nullish(),
  approval: oneOf(['card', 'mandate']).nullish(),
  unattended: oneOf(['card', 'deny', 'queue']).nullish(),
  over_limit: oneOf(['deny', 'card']).nullish(),
  confine: z.boolean().nullish(),
  limits: limitsSchema.nullish(),
  deny_reasons: z.record(z.string(), z.string()).nullish(),
  safeguards: safeguardsSchema.nullish(),
  effect_rules: z.array(effectRuleSchema).nullish(),
});

const TIME_UNITS: Record<string, number> = { s: SECOND, m: MINUTE, h: HOUR, d: DAY };
const duration = z
  .string('Write a time such as 30s, 10m or 2h')
  .regex(/^[1-9]\d{0,4} ?[smhd]$/i, 'Write a time such as 30s, 10m or 2h')
  .transform((text) => parseInt(text) * (TIME_UNITS[text.slice(-1).toLowerCase()] ?? 0));

const tripwire = z.strictObject({
  when: oneOf(['denials', 'ships', 'model_cost', 'loss']),
  over: amountSchema,
  within: duration.nullish(),
  role: name.nullish(),
  halt: oneOf(['role', 'all']).nullish(),
  tool: name.nullish(),
  path: name.nullish(),
});

function isTimeZone(timeZone: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat('en-US', { timeZone }));
  } catch {
    return false;
  }
}

export const policySchema = z.strictObject({
  $schema: z.string().nullish(),
  version: z.literal([1, '1']).nullish(),
  default: oneOf(['deny']).nullish(),
  timezone: name.refine(isTimeZone, 'Use a time zone name such as Europe/Berlin').nullish(),
  principal_prefix: z.string().nullish(),
  shared_principal: z.string().trim().nullish(),
  company: z.strictObject({ name: z.coerce.string().nullish(), setting: z.string().nullish() }).nullish(),
  toolkits: z.record(z.string(), z.array(name).nullable()).nullish(),
  connect: z.record(z.string(), name).nullish(),
  catalog: z
    .preprocess(asFlag, z.union([z.boolean(), name], 'Write true, or the path of a JSON file'))
    .nullish(),
  unlisted_host_tools: oneOf(['allow', 'card', 'deny']).nullish(),
  profile_roles: z.record(z.string(), name).nullish(),
  safeguards: safeguardsSchema.nullish(),
  effect_rules: z.array(effectRuleSchema).nullish(),
  programs: programsSchema.nullish(),
  rules: z.array(z.preprocess(refuseEffectRule, ruleSchema)).nullish(),
  roles: z.record(z.string(), role.nullable()).nullish(),
  tripwires: z.array(tripwire).nullish(),
});

/** For editors. It knows keys and types; `policy check` also knows what refers to what. */
export function policyJsonSchema(): JsonObject {
  const schema = z.toJSONSchema(policySchema, { io: 'input', target: 'draft-7' });
  return { title: 'Countersign policy', ...(schema as JsonObject) };
}

const grantedToolkits = z.array(z.object({ toolkit: name.catch('*') })).nullish();
const effectRulesIfRight = policySchema.shape.effect_rules.catch(null);

/** Only the names and effect rules in a policy. It reads a file whose other parts are wrong, unless a top-level key is misspelt. */
export const namesSchema = policySchema
  .extend({
    ...Object.fromEntries(policySchema.keyof().options.map((key) => [key, z.unknown().optional()])),
    ...policySchema.pick({ toolkits: true, catalog: true, profile_roles: true }).shape,
    rules: z.array(z.object({ toolkit: name.nullish() })).nullish(),
    effect_rules: effectRulesIfRight,
    roles: z
      .record(
        z.string(),
        z.object({ grants: grantedToolkits.catch(null), effect_rules: effectRulesIfRight }).nullable(),
      )
      .nullish(),
  })
  .transform(({ toolkits, catalog, profile_roles, effect_rules, rules, roles }) => ({
    effect_rules,
    toolkits,
    catalog,
    profile_roles,
    roles,
    rules: rules?.map(({ toolkit }) => ({ tool: '*', verb: 'ship' as const, toolkit })),
  }));

export type PolicyFile = z.output<typeof policySchema>;
export type RoleEntry = z.output<typeof role>;
export type Tripwire = z.output<typeof tripwire>;
