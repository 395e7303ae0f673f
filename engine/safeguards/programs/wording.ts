// Puts a finding about a command into a hazard's sentence and subject.
import { UNKNOWN } from '../../effects/effects.ts';
import { redactArguments } from '../../text/redact.ts';
import { clip } from '../../text/visible.ts';
import type { Safeguard } from '../kinds.ts';
import { UNKNOWN_PART, type Hazard } from '../plain-effect.ts';
import type { Command } from './command.ts';
import type { Finding } from './listed.ts';
import { fillSentence, placeholdersIn } from './sentence.ts';
import type { ProgramTables } from './tables.ts';

const MOST_ARGUMENTS = 40;
const LONGEST_ARGUMENT = 120;
const LONGEST_SHOWN = 100;
const MOST_OPERANDS = 3;
const TEXT = '<text>';

/** For a command that has no sentence: what it does when it is listed, and when that is a guess. */
const USUAL_SENTENCES: Record<Safeguard, [listed: string, guessed: string]> = {
  publishes: ['Changes something', 'May change something'],
  destroys: ['Deletes something', 'May delete something'],
  discards_work: ['Discards work', 'May discard work'],
  reads_credentials: ['Reads a credential', 'May read a credential'],
  runs_downloads: ['Runs downloaded code', 'May run downloaded code'],
  changes_machine: ['Changes the machine', 'May change the machine'],
};

/** Masks secrets and bounds the size. What is cut off counts as unknown. */
function masked(program: string, args: string[]): string[] {
  const kept = args.slice(0, MOST_ARGUMENTS).map((word) => word.slice(0, 4 * LONGEST_ARGUMENT));
  const shown = redactArguments([program, ...kept]).slice(1);
  return [...shown, ...(args.length > kept.length ? [UNKNOWN] : [])].map((word) =>
    clip(word.replaceAll(UNKNOWN, UNKNOWN_PART), LONGEST_ARGUMENT),
  );
}

/** `ENV=prod` says where a command acts. A less plain value may be a secret that is being stored. */
const withoutOddValue = (word: string): string =>
  word.replace(/^(\w[\w.-]*=)(?![a-z][a-z-]{0,19}$).*/s, `$1${TEXT}`);

/** The arguments that say what is done, and to what: all but messages, which are new each time. */
function lastingArguments(command: Command, kind: Safeguard, { general }: ProgramTables): string[] {
  const { program, args, inner, table } = command;
  const isMessage = (option = ''): boolean =>
    general.messages.has(option) || (table?.messages.has(option) ?? false);
  const hasMessage = (word: string): boolean =>
    isMessage(word.split('=', 1)[0]) || isMessage(word.slice(0, 2));
  const given = [...args, ...(inner?.argv ?? [])];
  const kept = given.filter((word, at) => !hasMessage(word) && !isMessage(given[at - 1]));
  const isText = (word: string): boolean => word.includes('\n') || (kind === 'publishes' && /\s/.test(word));
  return masked(
    program,
    kept.map((word) => (isText(word) ? TEXT : withoutOddValue(word))),
  );
}

function someOf(operands: string[]): string {
  const more = operands.length - MOST_OPERANDS;
  return more > 0 ? `${operands.slice(0, MOST_OPERANDS).join(', ')} and ${more} more` : operands.join(', ');
}

function sentenceOf(written: string, { match }: Finding, command: Command, lasting: string[]): string {
  const { program, options, words } = command;
  const subcommand = match?.subcommand ?? [];
  const args = masked(program, command.args);
  const operands = words.filter(({ at }) => at > (subcommand.at(-1)?.at ?? -1));
  const shown = (at: number): string => args[at] ?? UNKNOWN_PART;
  // A word after an unlisted option counts as an operand only where the sentence would lack one without it.
  const needed = Math.max(1, ...placeholdersIn(written).map((name) => Number(name) || 0));
  const certain = operands.filter(({ mayBeValue }) => !mayBeValue);
  const numbered = certain.length >= needed ? certain : operands;
  return fillSentence(written, (name) => {
    if (name === '0') return [program, ...subcommand.map(({ text }) => text)].join(' ');
    if (name === '*') return someOf(operands.map(({ at }) => shown(at)));
    if (name === '@') return clip(lasting.join(' '), LONGEST_SHOWN);
    const operand = numbered[Number(name) - 1];
    if (operand) return operand.text === UNKNOWN ? undefined : shown(operand.at);
    const option = options.findLast((each) => each.name === name);
    const value = option?.value ?? option?.next;
    return value === undefined || value === UNKNOWN ? undefined : masked(program, [name, value])[1];
  });
}

export function hazardOf(kind: Safeguard, finding: Finding, command: Command, tables: ProgramTables): Hazard {
  const { program, table, variables } = command;
  const { basis, sentence } = finding;
  const lasting = lastingArguments(command, kind, tables);
  const settings = Object.entries(variables).map(([name, value]) => withoutOddValue(`${name}=${value}`));
  const subjectOf = (args: string[]): string => [...masked('env', settings), program, ...args].join(' ');
  if (sentence && basis === 'listed') {
    // Which pull request or ticket it is changes each time. A sentence that shows every argument may be showing an amount.
    const skipsNumbers = kind === 'publishes' && !sentence.includes('$@');
    const subject = subjectOf(skipsNumbers ? lasting.filter((word) => !/^#?\d+$/.test(word)) : lasting);
    return { kind, text: sentenceOf(sentence, finding, command, lasting), subject };
  }
  const [listed, guessed] = USUAL_SENTENCES[kind];
  const usual = basis === 'listed' ? listed : guessed;
  const place = table?.place ?? (kind === 'publishes' && !sentence ? 'elsewhere' : '');
  const opening = [
    sentence ? sentenceOf(sentence, finding, command, lasting) : usual,
    kind === 'changes_machine' ? '' : place,
  ];
  const line = clip([program, ...lasting].join(' '), LONGEST_SHOWN);
  return { kind, text: `${opening.join(' ').trim()} (${line})`, subject: subjectOf(lasting) };
}
