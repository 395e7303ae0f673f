// A light reading of PowerShell and cmd. Ordinary programs in them are read as a shell's are, so only their own commands are here.
import { UNKNOWN } from '../../effects/effects.ts';
import type { Intent } from '../../effects/recorder.ts';
import { tableOf } from '../../table.ts';
import { commandLine } from '../../text/words.ts';
import type { Recording } from './recording.ts';
import type { Origins } from './values.ts';

interface Command {
  name: string;
  operands: string[];
  /** By the name in lower case, with no dash. */
  options: Map<string, string>;
  /** The paths that the command before it in the pipeline lists. */
  piped: string[];
}

type Cmdlet = (command: Command, recording: Recording) => void;

const TOKEN = /"[^"]*"?|'[^']*'?|(?<!\S)#.*|[;\n|(){}&]|[^\s"';|(){}&,]+/g;
const LONGEST_WORD = 500;
const SEPARATOR = /^[;\n|(){}&]$/;
const SWITCHES =
  /^(?:r|rf|recurse|force|fo|confirm.*|whatif|append|raw|file|directory|usebasicparsing|useb|verbose|nonewline)$/;

const pathsOf = ({ options, operands, piped }: Command): string[] => {
  const named = options.get('path') ?? options.get('literalpath') ?? options.get('filepath');
  return named ? [named] : operands.length > 0 ? operands : piped;
};

const onPaths =
  (intent: Intent, most?: number): Cmdlet =>
  (command, recording) => {
    const actual = intent === 'write' && command.options.has('append') ? 'append' : intent;
    for (const path of pathsOf(command).slice(0, most))
      recording.file(
        actual,
        path.includes('*') ? recording.fullPath(path).replaceAll('*', UNKNOWN) : path,
        intent === 'delete' ? {} : undefined,
      );
  };

const transfers =
  (program: string): Cmdlet =>
  (command, recording) => {
    const paths = [pathsOf(command)[0], command.options.get('destination') ?? command.operands.at(-1)];
    recording.sameAs(program, ...paths.map((path) => recording.fullPath(path ?? UNKNOWN)));
  };

const ACTING_CMDLET = /^(?!(?:select|where|test|write|sort|measure|out)-)[a-z]+-[a-z]+$/;
const WEB_CMDLET = /^(?:invoke-restmethod|irm|invoke-webrequest|iwr)$/;

/** Returns where the answer comes from. */
const request = ({ operands, options }: Command, recording: Recording): Origins | undefined =>
  recording.request(
    options.get('method') ?? 'GET',
    options.get('uri') ?? operands[0] ?? UNKNOWN,
    options.get('body'),
  ).origins;

const CMDLETS = tableOf<Cmdlet>({
  'remove-item ri rm del erase rd rmdir': onPaths('delete'),
  'set-content out-file clear-content': onPaths('write', 1),
  'add-content': onPaths('append', 1),
  'get-content gc type cat': onPaths('read'),
  'move-item move': transfers('mv'),
  'copy-item copy': transfers('cp'),
  'set-location cd': (command, recording) =>
    void (recording.folder = recording.fullPath(pathsOf(command)[0] ?? '~')),
});

function expand(token: string, variables: Map<string, string>, recording: Recording): string {
  const text = token.replace(/^(["'])(.*?)\1?$/s, '$2').replaceAll('\\', '/');
  if (token.startsWith("'")) return text;
  return text.replace(/\$(env:)?(\w+)|%(\w+)%/gi, (_, scope?: string, name?: string, inCmd?: string) => {
    const key = (name ?? inCmd ?? '').toUpperCase();
    if (key === 'TEMP' || key === 'TMP') return '/tmp';
    return (scope ? undefined : variables.get(key)) ?? recording.variable(key).text;
  });
}

function commandOf([name = '', ...words]: string[], piped: string[]): Command {
  const command: Command = { name: name.toLowerCase(), operands: [], options: new Map(), piped };
  let awaited: string | undefined;
  for (const word of words) {
    const option = /^-([a-z].*)|^\/([a-z])$/i.exec(word)?.slice(1).join('').toLowerCase();
    if (option) command.options.set(option, '');
    else if (awaited) command.options.set(awaited, word);
    else command.operands.push(word);
    awaited = option && word.startsWith('-') && !SWITCHES.test(option) ? option : undefined;
  }
  return command;
}

export function recordPowerShell(line: string, recording: Recording): void {
  if (/^(?:-\w+ (?:\w+ )?){0,8}-e(?:c|nc\w*)? [\w+/]{16}/i.test(line))
    return recording.executes({ isDecoded: true });
  const code = line.replace(/^(?:[-/]\w+ (?:\w+ )?){0,8}?[-/]+c(?:ommand)? /i, '');
  const variables = new Map<string, string>();
  let [tokens, piped]: [string[], string[]] = [[], []];
  let origins: Origins | undefined = /\bFromBase64String\b/i.test(code) ? { isDecoded: true } : undefined;
  let isEvaluated = false;
  for (const token of [...(code.match(TOKEN) ?? []), ';']) {
    if (!SEPARATOR.test(token)) {
      if (!token.startsWith('#')) tokens.push(token);
      continue;
    }
    const words = tokens.map((each) =>
      expand(each.slice(0, LONGEST_WORD), variables, recording).slice(0, LONGEST_WORD),
    );
    const isAssignment = tokens[1] === '=';
    if (isAssignment)
      variables.set(tokens[0]?.slice(1).toUpperCase() ?? '', (words.length === 3 && words[2]) || UNKNOWN);
    const command = commandOf(words.slice(isAssignment ? 2 : 0), piped);
    // A quoted word in a command's place is only text.
    if (/^["']/.test(tokens[0] ?? '') || command.options.has('whatif')) command.name = '';
    const cmdlet = CMDLETS.get(command.name);
    if (cmdlet) cmdlet(command, recording);
    else if (WEB_CMDLET.test(command.name)) origins = request(command, recording) ?? origins;
    // The program tables know the other cmdlets, but a shell's reading misses those inside PowerShell's own syntax.
    else if (ACTING_CMDLET.test(command.name))
      recording.command(commandLine(words.slice(isAssignment ? 2 : 0)));
    isEvaluated ||= command.name === 'iex' || command.name === 'invoke-expression';
    const lists = token === '|' && /^(?:get-childitem|gci|ls|dir)$/.test(command.name);
    piped = lists
      ? pathsOf(command).map((path) =>
          path.includes('*') ? path : `${path}/${command.options.get('filter') ?? '*'}`,
        )
      : [];
    tokens = [];
  }
  const downloaded = /\.DownloadString\(["']([^"']+)/i.exec(code)?.[1];
  if (downloaded) origins = recording.request('GET', downloaded).origins;
  if (isEvaluated) recording.executes(origins);
}
