// Puts a finding about a command into a hazard's sentence and subject.
import { UNKNOWN } from '../../effects/effects.ts';
import { redactArguments } from '../../text/redact.ts';
import { clip } from '../../text/visible.ts';
import type { ReportContext } from '../context.ts';
import type { Safeguard } from '../kinds.ts';
import { UNKNOWN_PART, type Hazard } from '../plain-effect.ts';
import { shownPath } from '../sentences.ts';
import type { Word } from './command-words.ts';
import type { Command } from './command.ts';
import type { Finding } from './listed.ts';
import { fillSentence, placeholdersIn } from './sentence.ts';

const MOST_ARGUMENTS = 40;
const LONGEST_ARGUMENT = 120;
const LONGEST_LINE = 100;
const MOST_OPERANDS = 3;
const TEXT = '<text>';

/** For a command that has no sentence: what it does when it is listed, and when that is a guess. */
const USUAL_SENTENCES: Record<Safeguard, [listed: string, guessed: string]> = {
  publishes: ['Changes something', 'May change something'],
  destroys: ['Deletes something', 'May delete something'],
  discards_work: ['Discards work', 'May discard work'],
  reads_credentials: ['Reads a credential', 'May read a credential'],
  runs_downloads: ['Runs downloaded code', 'May run downloaded code'],
  changes_machine: ['Changes this machine', 'May change this machine'],
};

/** Masks secrets and bounds the size. What is cut off counts as unknown. */
export function shownArguments(
  program: string,
  args: string[],
  { machine: { disk } }: ReportContext,
): string[] {
  const kept = args.slice(0, MOST_ARGUMENTS).map((word) => word.slice(0, 4 * LONGEST_ARGUMENT));
  const masked = redactArguments([program, ...kept]).slice(1);
  if (args.length > kept.length) masked.push(UNKNOWN);
  return masked.map((word) =>
    clip(shownPath(word, disk).replaceAll(UNKNOWN, UNKNOWN_PART), LONGEST_ARGUMENT),
  );
}

/** `ENV=prod` says where a command acts. A less plain value may be a secret that is being stored. */
const withoutOddValue = (word: string): string =>
  word.replace(/^(\w[\w.-]*=)(?![a-z][a-z-]{0,19}$|\d{1,3}$).*/s, `$1${TEXT}`);

/** The program and the arguments that say what is done, and to what: all but messages, which are new each time. */
function lastingWords(command: Command, kind: Safeguard, context: ReportContext): string[] {
  const { program, path, args, inner, table } = command;
  const isMessage = (option = ''): boolean =>
    context.tables.general.messages.has(option) || Boolean(table?.messages.has(option));
  const hasMessage = (word: string): boolean =>
    isMessage(word.split('=', 1)[0]) || isMessage(word.slice(0, 2));
  const isText = (word: string): boolean => word.includes('\n') || (kind === 'publishes' && /\s/.test(word));
  const kept = [
    ...args.filter((word, at) => !hasMessage(word) && !isMessage(args[at - 1])),
    ...(inner?.argv ?? []),
  ];
  const plain = kept.map((word) => (isText(word) ? TEXT : withoutOddValue(word)));
  // Two scripts may share a name, so one that no table knows goes by its path.
  return [
    ...shownArguments(program, [table ? program : path], context),
    ...shownArguments(program, plain, context),
  ];
}

function someOf(operands: string[]): string {
  const more = operands.length - MOST_OPERANDS;
  return more > 0 ? `${operands.slice(0, MOST_OPERANDS).join(', ')} and ${more} more` : operands.join(', ');
}

/** Undefined when the command does not say something that the sentence needs. */
function sentenceOf(
  { sentence, match }: Finding,
  command: Command,
  line: string[],
  context: ReportContext,
): string | undefined {
  if (sentence === undefined) return undefined;
  const { program, options, words, inner } = command;
  const subcommand = match?.subcommand ?? [];
  const operands = words.filter(({ at }) => at > (subcommand.at(-1)?.at ?? -1));
  const args = shownArguments(program, command.args, context);
  const shown = (some: Word[]): string | undefined =>
    some.every(({ text }) => text === UNKNOWN)
      ? undefined
      : someOf(some.map(({ at }) => args[at] ?? UNKNOWN_PART));
  // With words to spare, one that follows an unlisted option leaves open which operand is which.
  const numbered = Math.max(1, ...placeholdersIn(sentence).map((name) => parseInt(name) || 0));
  const isClear = (some: Word[]): boolean =>
    operands.length <= numbered || some.every(({ mayBeValue }) => !mayBeValue);
  return fillSentence(sentence, (name) => {
    const number = parseInt(name);
    if (name === '0') return [program, ...subcommand.map(({ text }) => text)].join(' ');
    if (name === '@') return clip(line.join(' '), LONGEST_LINE);
    if (name === '>') return inner && clip(line.slice(-inner.argv.length).join(' '), LONGEST_LINE);
    if (name === '$') return isClear(operands.slice(-1)) ? shown(operands.slice(-1)) : undefined;
    if (name.endsWith('*')) return shown(operands.slice(number > 0 ? number - 1 : 0));
    if (number > 0)
      return isClear(operands.slice(0, number)) ? shown(operands.slice(number - 1, number)) : undefined;
    const option = options.findLast((each) => each.name === name);
    const value = option?.value ?? option?.next;
    return !value || value === UNKNOWN || value === '-'
      ? undefined
      : shownArguments(program, [name, value], context)[1];
  });
}

/** "May delete something in AWS (aws s3api delete-bucket)". */
function roughSentence(
  kind: Safeguard,
  { basis }: Finding,
  verb: string | undefined,
  { table }: Command,
  line: string[],
): string {
  const [listed, guessed] = USUAL_SENTENCES[kind];
  const usual = basis === 'listed' ? listed : guessed;
  const place =
    kind === 'changes_machine'
      ? undefined
      : (table?.place ?? (kind === 'publishes' ? 'elsewhere' : undefined));
  return `${verb ?? (place ? `${usual} ${place}` : usual)} (${clip(line.join(' '), LONGEST_LINE)})`;
}

export function hazardOf(
  kind: Safeguard,
  finding: Finding,
  command: Command,
  context: ReportContext,
): Hazard {
  const line = lastingWords(command, kind, context);
  const sentence = sentenceOf(finding, command, line, context);
  const isExact = sentence !== undefined && finding.basis === 'listed';
  // Which pull request or ticket it is changes each time. A sentence that shows the whole command may be showing an amount.
  const skipsNumbers = isExact && kind === 'publishes' && !finding.sentence?.includes('$@');
  const lasting = line.filter(
    (word, at) => !skipsNumbers || !/^#?\d+$/.test(word) || command.table?.options.has(line[at - 1] ?? ''),
  );
  const settings = Object.entries(command.variables).map(([name, value]) =>
    withoutOddValue(`${name}=${value}`),
  );
  return {
    kind,
    text: isExact ? sentence : roughSentence(kind, finding, sentence, command, line),
    subject: [...shownArguments('env', settings, context), ...lasting].join(' '),
  };
}
