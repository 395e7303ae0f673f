// The mandate file: the Mandate plugin's format, with more kinds of path rule, refused tools and two more limits.
import { z } from 'zod';
import { readDocument, type Path } from '../document.ts';
import { Refusal } from '../errors.ts';
import { formatProblem, type Problem } from '../text/problem.ts';
import { visible, visibleJson } from '../text/visible.ts';
import { splitWords } from '../text/words.ts';
import { readHostRule } from './host-rules.ts';
import {
  FAMILIES,
  isPathFamily,
  isProgramFamily,
  PATH_FAMILIES,
  PROGRAM_FAMILIES,
  sortRules,
  type Family,
  type Mandate,
  type MandateRule,
  type RuleName,
} from './mandate.ts';
import { readShips, renderShips, SHIPS_SCHEMA } from './ships-format.ts';
import { readProgramHost } from './program-rules.ts';

type MandateReading = { ok: true; mandate: Mandate } | { ok: false; problems: Problem[] };

const LONGEST_FILE = 2_000_000;
const LONGEST_RULE = 5000;

const list = z.array(z.string()).nullish();
const count = z.int().min(0).nullish();
const SCHEMA = z.strictObject({
  mandate: z.literal(1),
  job: z.string().nullish(),
  workdir: z.string().nullish(),
  observed_runs: count,
  history_runs: count,
  confine: z.boolean().nullish(),
  ships: SHIPS_SCHEMA,
  tools: list,
  refused_tools: list,
  paths: z
    .strictObject({ read: list, write: list, create: list, move: list, delete: list, upload: list, list })
    .nullish(),
  commands: list,
  hosts: list,
  program_writes: list,
  program_hosts: list,
  limits: z
    .strictObject({ max_writes_per_run: count, max_deletes_per_run: count, max_scratch_files_per_run: count })
    .nullish(),
});

const ORIGINS = { prompt: 'from the prompt', allowance: 'allowance', widened: 'widened' } as const;
const NESTED_KEY = new RegExp(`^(?:${PATH_FAMILIES.join('|')}|max_\\w+):`);

function quoteBare(value: string): string {
  if (/^(?:["'#]|$)/.test(value)) return value;
  const end = value.includes(' #') ? value.indexOf(' #') : value.length;
  return JSON.stringify(value.slice(0, end).trim()) + value.slice(end);
}

/** The Mandate plugin ignores indentation, and takes a bare `**` as text. This rewrites a line to mean that in YAML. */
function asYaml(line: string): string {
  const text = line.trim();
  if (/^-\s/.test(text)) return `    - ${quoteBare(text.slice(1).trim())}`;
  const [, key, value = ''] = /^(job|workdir):(.*)$/.exec(text) ?? [];
  if (key) return `${key}: ${quoteBare(value.trim())}`;
  return NESTED_KEY.test(text) ? `  ${text}` : line;
}

function evidenceIn(line: string): Omit<MandateRule, keyof RuleName> {
  const comment = /^ *- (?:"(?:\\.|[^"\\])*"|'[^']*') +# *(.*)$/.exec(line)?.[1] ?? '';
  const [, seen = 0, fromHistory = 0] = /^seen (\d+)x(?:, (\d+)x from history)?/.exec(comment) ?? [];
  const origin = (Object.keys(ORIGINS) as (keyof typeof ORIGINS)[]).find((name) =>
    comment.startsWith(ORIGINS[name]),
  );
  const note = /(?:^|; )for (.+)$/.exec(comment)?.[1];
  return {
    seen: Number(seen),
    fromHistory: Number(fromHistory),
    ...(origin && { origin }),
    ...(note && { note }),
  };
}

/** Why a rule that a person wrote or edited cannot be used. */
export function ruleProblem({ family, text }: RuleName): string | undefined {
  if (text.trim() === '') return 'A rule cannot be empty.';
  if (text.length > LONGEST_RULE) return `A rule can have at most ${LONGEST_RULE} characters.`;
  if (family === 'hosts' && !readHostRule(text)) {
    return `"${text}" is not a host rule. Write a host, such as example.com, or a request, such as GET example.com/feed.`;
  }
  if (family === 'program_hosts' && !readProgramHost(text)) {
    return `"${text}" is not a host. Write one such as example.com, *.example.com or localhost:5432.`;
  }
  if (family === 'commands' && !/^(?:=|\$ )/.test(text) && !splitWords(text))
    return `The command ${text} has an unclosed quote.`;
  return undefined;
}

export function parseMandate(text: string): MandateReading {
  if (text.length > LONGEST_FILE)
    return { ok: false, problems: [{ line: 1, message: 'A mandate can be at most 2 MB.' }] };
  const lines = text.split(/\r\n?|\n/).map(asYaml);
  const reading = readDocument(lines.join('\n'), SCHEMA);
  if (!reading.ok) return reading;
  const { value, lineOf } = reading;
  const problems: Problem[] = [];
  const rules = FAMILIES.flatMap((family) => {
    const path: Path = isPathFamily(family) ? ['paths', family] : [family];
    const texts = isPathFamily(family) ? value.paths?.[family] : value[family];
    return (texts ?? []).map((text, index): MandateRule => {
      const line = lineOf([...path, index]);
      const message = ruleProblem({ family, text });
      if (message) problems.push({ line, message });
      return { family, text, ...evidenceIn(lines[line - 1] ?? '') };
    });
  });
  if (problems.length > 0) return { ok: false, problems };
  const refusedTools = [...new Set(value.refused_tools)].sort();
  const maxDeletesPerRun = value.limits?.max_deletes_per_run;
  const mandate: Mandate = {
    job: value.job ?? '',
    workdir: value.workdir ?? '',
    observedRuns: value.observed_runs ?? 0,
    historyRuns: value.history_runs ?? 0,
    ...(value.confine && { confine: true }),
    ...readShips(value.ships),
    rules: sortRules(rules),
    ...(refusedTools.length > 0 && { refusedTools }),
    maxWritesPerRun: value.limits?.max_writes_per_run ?? null,
    ...(typeof maxDeletesPerRun === 'number' && { maxDeletesPerRun }),
    maxScratchFilesPerRun: value.limits?.max_scratch_files_per_run ?? 0,
  };
  return { ok: true, mandate };
}

/** As `parseMandate`, but it refuses a bad file with every problem in it. `file` only names it there. */
export function requireMandate(file: string, text: string): Mandate {
  const reading = parseMandate(text);
  if (reading.ok) return reading.mandate;
  throw new Refusal('invalid_mandate', reading.problems.map((each) => formatProblem(file, each)).join('\n'));
}

/** "seen 4x, 3x from history", or where the rule came from. */
export function describeEvidence({ seen, fromHistory, origin }: MandateRule): string {
  if (origin) return ORIGINS[origin];
  return seen === 0 ? '' : `seen ${seen}x${fromHistory > 0 ? `, ${fromHistory}x from history` : ''}`;
}

function renderList(family: Family, rules: MandateRule[], indent = ''): string[] {
  const items = rules
    .filter((rule) => rule.family === family)
    .map((rule) => {
      const comment = [describeEvidence(rule), rule.note && `for ${visible(rule.note)}`]
        .filter(Boolean)
        .join('; ');
      return `${indent}  - ${visibleJson(rule.text)}${comment && `  # ${comment}`}`;
    });
  if (items.length > 0) return [`${indent}${family}:`, ...items];
  const isOptional = isPathFamily(family) ? family !== 'read' && family !== 'write' : isProgramFamily(family);
  return isOptional ? [] : [`${indent}${family}: []`];
}

/** Equal mandates give equal bytes. */
export function renderMandate(mandate: Mandate): string {
  const { job, workdir, observedRuns, historyRuns, maxWritesPerRun, maxScratchFilesPerRun } = mandate;
  const rules = sortRules(mandate.rules);
  // The format forces the host's name here: approvals are bound to the hash of these bytes.
  const history = historyRuns > 0 ? `, ${historyRuns} of them from Hermes history` : '';
  return [
    `# Mandate${job && ` for ${visible(job)}`}: generated from ${observedRuns} observed run(s)${history}.`,
    '# Review every rule. Nothing is enforced until you approve it.',
    'mandate: 1',
    `job: ${visibleJson(job)}`,
    `workdir: ${visibleJson(workdir)}`,
    `observed_runs: ${observedRuns}`,
    ...(historyRuns > 0 ? [`history_runs: ${historyRuns}`] : []),
    ...(mandate.confine ? ['confine: true'] : []),
    ...renderShips(mandate),
    ...renderList('tools', rules),
    ...(mandate.refusedTools
      ? ['refused_tools:', ...mandate.refusedTools.map((tool) => `  - ${visibleJson(tool)}`)]
      : []),
    'paths:',
    ...PATH_FAMILIES.flatMap((family) => renderList(family, rules, '  ')),
    ...renderList('commands', rules),
    ...renderList('hosts', rules),
    ...PROGRAM_FAMILIES.flatMap((family) => renderList(family, rules)),
    'limits:',
    `  max_writes_per_run: ${maxWritesPerRun}`,
    ...(mandate.maxDeletesPerRun === undefined ? [] : [`  max_deletes_per_run: ${mandate.maxDeletesPerRun}`]),
    ...(maxScratchFilesPerRun > 0 ? [`  max_scratch_files_per_run: ${maxScratchFilesPerRun}`] : []),
    '',
  ].join('\n');
}
