// From an agent's input to the exact arguments that would run.
import type { Denial, ToolDefaults } from '../call.ts';
import { Refusal } from '../errors.ts';
import type { JsonObject } from '../json.ts';
import { suggest } from '../text/suggest.ts';
import { clip, visible } from '../text/visible.ts';
import { ANY_VALUE, CONFIRM, usageOf, type CommandTool, type Definition, type Form } from './definition.ts';
import type { ToolListing } from './tool.ts';
import { fillSentence, fillUsage, inputsOf, presentGroups, type Values } from './usage.ts';
import { canonicalValue, invalidInput, isStrictlyTrue, readValue } from './values.ts';

export interface CommandPlan {
  /** Only what shapes the arguments, in one spelling. Planning it again gives the same plan. */
  input: JsonObject;
  defaults: ToolDefaults;
  action: string;
  dryRun: boolean;
  commands: { label: string; args: string[] }[];
}

function readValues(tool: CommandTool, input: JsonObject): Values {
  const known = [...tool.inputs.keys(), ...(tool.confirm ? [CONFIRM] : [])];
  // Dropping a misspelt "stop" would place the order without one.
  const unknown = Object.keys(input).find((key) => !known.includes(key));
  if (unknown !== undefined) {
    const name = clip(visible(unknown), 40);
    throw invalidInput(`There is no input "${name}". ${suggest(name, known) ?? ''}`.trim());
  }
  const values = new Map<string, string | true>();
  for (const [name, spec] of tool.inputs) {
    const given = Object.hasOwn(input, name) ? input[name] : undefined;
    const value = readValue(name, given, spec, tool.confirm !== undefined);
    if (value !== undefined) values.set(name, value);
  }
  return values;
}

function chooseForm({ forms }: CommandTool, values: Values): Form {
  const form = forms.find(({ when }) =>
    Object.entries(when).every(([name, wanted]) =>
      wanted === ANY_VALUE ? values.has(name) : values.get(name) === wanted,
    ),
  );
  if (!form) throw invalidInput('These inputs fit none of its forms.');
  if (form.refuse !== undefined) throw invalidInput(form.refuse);
  const missing = requiredInputs(form).filter((name) => !values.has(name));
  if (missing.length > 0) throw invalidInput(`It needs ${missing.join(' and ')}.`);
  return form;
}

function requiredInputs(form: Form): string[] {
  return [...new Set(inputsOf(usageOf(form).filter(({ optional }) => !optional)))];
}

/** How a call that acts is classed. A dry run is a look. */
export function defaultsOf(toolkit: string, { verb, exit, amount, confirm }: CommandTool): ToolDefaults {
  return { toolkit, verb, exit, amount, alwaysCard: confirm !== undefined };
}

function plan({ toolkit, append }: Definition, tool: CommandTool, given: JsonObject): CommandPlan {
  const values = readValues(tool, given);
  const form = chooseForm(tool, values);
  const sent = inputsOf(presentGroups(usageOf(form), values));
  // An input that the program never receives must not satisfy a rule, or appear on the card.
  const used = new Map([...values].filter(([name]) => sent.includes(name) || Object.hasOwn(form.when, name)));
  const input: JsonObject = {};
  for (const [name, spec] of tool.inputs) {
    const value = used.get(name);
    if (value !== undefined) input[name] = canonicalValue(value, spec);
  }

  const confirmation = tool.confirm && isStrictlyTrue(given[CONFIRM]) ? [tool.confirm] : [];
  const confirmed = confirmation.length > 0;
  const dryRun = tool.confirm !== undefined && !confirmed;
  if (tool.confirm) input[CONFIRM] = confirmed;
  const action = form.action ? fillSentence(form.action, used) : `Run ${tool.name}`;
  return {
    input,
    dryRun,
    action: dryRun ? `Dry run of ${action}` : action,
    // INVARIANT: the confirming flag is added here and nowhere else, together with `alwaysCard`.
    defaults: dryRun ? { toolkit, verb: 'look' } : defaultsOf(toolkit, tool),
    commands: form.commands.map(([label, usage]) => ({
      label,
      args: [...fillUsage(usage, used), ...confirmation, ...append],
    })),
  };
}

export function planCommands(
  definition: Definition,
  tool: CommandTool,
  input: JsonObject,
): CommandPlan | Denial {
  try {
    return plan(definition, tool, input);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { code: 'invalid_input', reason: `${tool.name} did not run. ${error.message}` };
  }
}

const CONFIRM_PARAMETER = {
  type: 'boolean',
  description:
    'Leave out for a dry run, which changes nothing. True asks the founder, and acts once if they approve.',
};

export function describeTool(tool: CommandTool): ToolListing {
  const properties: JsonObject = {};
  for (const [name, { type, description, choices }] of tool.inputs) {
    properties[name] = { type, ...(description && { description }), ...(choices && { enum: choices }) };
  }
  if (tool.confirm) properties[CONFIRM] = CONFIRM_PARAMETER;
  const needs = tool.forms.filter(({ refuse }) => refuse === undefined).map(requiredInputs);
  const required = [...tool.inputs.keys()].filter((name) => needs.every((names) => names.includes(name)));
  return {
    name: tool.name,
    description: tool.description.trim(),
    parameters: { type: 'object', properties, required, additionalProperties: false },
  };
}
