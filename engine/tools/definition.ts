// The file that turns a local program into typed tools.
import { z } from 'zod';
import { VERBS } from '../call.ts';
import { formatPath, readDocument, type Path } from '../document.ts';
import { messageOf } from '../errors.ts';
import type { Problem } from '../text/problem.ts';
import { suggest } from '../text/suggest.ts';
import { inputsOf, inputsOfSentence, parseUsage, type Usage } from './usage.ts';

export const CONFIRM = 'confirm';
/** In `when`: the input is given, whatever its value. */
export const ANY_VALUE = '*';

// Tools are named after their toolkit, so these would let a definition pose as a host's tool or one of Countersign's.
const RESERVED_TOOLKITS =
  /^(arcade|browser|countersign|cronjob|delegate|execute|kanban|mandate|mcp|process|read|search|skills?|todo|tool|web|write)$/;

export const toolkitName = z
  .string()
  .toLowerCase()
  .regex(/^[a-z][a-z0-9]{0,23}$/, 'Use up to 24 letters and digits, starting with a letter')
  .refine((name) => !RESERVED_TOOLKITS.test(name), 'That name belongs to built-in tools. Choose another');

const anyCase = <const Choices extends readonly [string, ...string[]]>(
  choices: Choices,
): z.ZodType<Choices[number]> => z.string().toLowerCase().pipe(z.enum(choices));

const usageLine = z.string().transform((line, context): Usage => {
  try {
    return parseUsage(line);
  } catch (error) {
    context.addIssue({ code: 'custom', message: messageOf(error) });
    return z.NEVER;
  }
});

const inputSchema = z.strictObject({
  type: anyCase(['string', 'number', 'integer', 'boolean']).default('string'),
  description: z.string().optional(),
  choices: z.array(z.coerce.string()).min(1).optional(),
});

const formShape = {
  run: usageLine.optional(),
  run_all: z.record(z.string(), usageLine).optional(),
  action: z.string().optional(),
};

const formSchema = z.strictObject({
  when: z.record(z.string(), z.union([z.string(), z.literal(true)])).default({}),
  refuse: z.string().optional(),
  ...formShape,
});

const toolSchema = z.strictObject({
  description: z.string(),
  verb: anyCase(VERBS),
  confirm: z
    .string()
    .regex(/^-\S+$/, 'Give the flag that makes the program act, such as --yes')
    .optional(),
  exit: z.boolean().default(false),
  amount: z.string().optional(),
  inputs: z.record(z.string(), inputSchema.nullable()).default({}),
  forms: z.array(formSchema).min(1).optional(),
  ...formShape,
});

const fileSchema = z.strictObject({
  version: z.literal([1, '1']).optional(),
  toolkit: toolkitName,
  program: z.string().min(1),
  environment: z
    .array(z.string().regex(/^(?:\w+|\w{2,}\*)$/, 'Give a variable, or a prefix such as JW3_*'))
    .default([]),
  append: z.array(z.string()).default([]),
  timeout_seconds: z
    .preprocess(
      (value) => (typeof value === 'string' && /^\d+$/.test(value) ? Number(value) : value),
      z.number().positive().max(600),
    )
    .default(60),
  /** A place for YAML anchors. */
  shared: z.unknown().optional(),
  tools: z.record(z.string(), toolSchema),
});

export type InputSpec = z.output<typeof inputSchema>;
type WrittenTool = z.output<typeof toolSchema>;
type WrittenForm = z.output<typeof formSchema>;

/** One way to call a tool. The first whose `when` holds is used. */
export interface Form extends Pick<WrittenForm, 'when' | 'refuse' | 'action'> {
  /** By the key that its result gets, where there are several. */
  commands: [label: string, usage: Usage][];
}

export interface CommandTool extends Omit<WrittenTool, 'inputs' | 'forms' | keyof typeof formShape> {
  name: string;
  inputs: Map<string, InputSpec>;
  forms: Form[];
}

export interface Definition extends Omit<z.output<typeof fileSchema>, 'tools' | 'shared' | 'version'> {
  tools: CommandTool[];
}

/** The words of all of a form's commands. */
export const usageOf = ({ commands }: Pick<Form, 'commands'>): Usage =>
  commands.flatMap(([, usage]) => usage);

type Report = (path: Path, message: string, suggestion?: string) => void;

function readForm(written: WrittenForm, tool: Omit<CommandTool, 'forms'>, report: Report): Form {
  const { when, refuse, action, run, run_all } = written;
  const commands: Form['commands'] = run ? [['', run]] : Object.entries(run_all ?? {});
  const ways = [run, run_all, refuse].filter((way) => way !== undefined);
  if (ways.length !== 1 || (refuse === undefined && commands.length === 0)) {
    report([], 'needs exactly one of run, run_all and refuse.');
  }
  if (run_all && tool.verb !== 'look') report(['run_all'], 'is only for a look.');

  const groups = usageOf({ commands });
  const runKey = run ? 'run' : 'run_all';
  const mentions = {
    when: Object.keys(when),
    [runKey]: inputsOf(groups),
    action: inputsOfSentence(action ?? ''),
  };
  for (const [key, names] of Object.entries(mentions)) {
    for (const name of names.filter((mentioned) => !tool.inputs.has(mentioned))) {
      report([key], `names "${name}", which is not an input.`, suggest(name, [...tool.inputs.keys()]));
    }
  }
  for (const [name, wanted] of Object.entries(when)) {
    const { type, choices } = tool.inputs.get(name) ?? {};
    const possible =
      wanted === true ? type === 'boolean' : type !== 'boolean' && (choices?.includes(wanted) ?? true);
    if (type && wanted !== ANY_VALUE && !possible)
      report(['when', name], `can never be ${JSON.stringify(wanted)}.`);
  }
  if (groups.some(({ words }) => words.some(({ text }) => text.split('=')[0] === tool.confirm))) {
    report([runKey], `holds ${tool.confirm}, which only an approval may add.`);
  }
  return { when, refuse, action, commands };
}

function readTool(name: string, written: WrittenTool, report: Report): CommandTool {
  const { forms: writtenForms, run, run_all, action, ...settings } = written;
  const inputs = new Map<string, InputSpec>();
  for (const [key, spec] of Object.entries(written.inputs)) inputs.set(key, spec ?? { type: 'string' });
  const tool = { ...settings, name, inputs };
  if (writtenForms && (run ?? run_all)) report(['forms'], 'cannot stand beside run or run_all.');
  const forms = (writtenForms ?? [{ when: {}, run, run_all }]).map((form, index) =>
    readForm({ action, ...form }, tool, (path, ...rest) =>
      report(writtenForms ? ['forms', index, ...path] : path, ...rest),
    ),
  );

  const used = new Set(forms.flatMap((form) => [...Object.keys(form.when), ...inputsOf(usageOf(form))]));
  for (const [input, { type, choices }] of inputs) {
    const path = ['inputs', input];
    if (input === CONFIRM) report(path, 'is added by the "confirm" key, and cannot be declared.');
    else if (!used.has(input)) report(path, 'is never used.');
    if (choices && type !== 'string') report([...path, 'choices'], 'is only for a string.');
  }
  if (tool.confirm && tool.verb !== 'ship') report(['verb'], 'must be ship, since the tool has "confirm".');
  if (tool.amount && !['number', 'integer'].includes(inputs.get(tool.amount)?.type ?? '')) {
    report(['amount'], 'must name an input that is a number.');
  }
  return { ...tool, forms };
}

type DefinitionReading = { ok: true; definition: Definition } | { ok: false; problems: Problem[] };

export function readDefinition(text: string): DefinitionReading {
  const reading = readDocument(text, fileSchema);
  if (!reading.ok) return reading;
  const { tools: writtenTools, shared, version, ...settings } = reading.value;
  const problems: Problem[] = [];
  const report: Report = (path, message, suggestion) =>
    problems.push({ line: reading.lineOf(path), message: `${formatPath(path)} ${message}`, suggestion });

  const tools = Object.entries(writtenTools).map(([name, written]) => {
    if (!new RegExp(`^${settings.toolkit}(_[a-z0-9]+)+$`).test(name) || name.length > 44) {
      report(['tools', name], `must be up to 44 lower-case characters, as in ${settings.toolkit}_list.`);
    }
    if (written.confirm && settings.append.includes(written.confirm)) {
      report(['append'], `holds ${written.confirm}, which only an approval of ${name} may add.`);
    }
    return readTool(name, written, (path, ...rest) => report(['tools', name, ...path], ...rest));
  });
  if (tools.length === 0) report(['tools'], 'is empty.');
  if (problems.length > 0)
    return { ok: false, problems: problems.sort((first, second) => first.line - second.line) };
  return { ok: true, definition: { ...settings, tools } };
}
