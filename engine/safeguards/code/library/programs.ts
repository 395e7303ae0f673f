// What functions that start programs, run code or show secrets do, in any language.
import { UNKNOWN } from '../../../effects/effects.ts';
import { HAS_SCHEME } from '../../../effects/urls.ts';
import { commandLine, quote } from '../../../text/words.ts';
import { remoteControlHazard } from '../../network/downloads/hazards.ts';
import type { Recording } from '../recording.ts';
import { allGiven, argument, madeOf, NONE, option, originsOf, SOMETHING, textValue } from '../values.ts';
import type { Value } from '../values.ts';
import { within, type Handler } from './handler.ts';
import { SOCKET } from './requests.ts';

const lineOf = (argv: Value[]): string => commandLine(argv.map(({ text }) => text));

const CHILD_PROCESS = 'childProcess';

function start(line: string, recording: Recording, input?: Value, folder?: Value): Value {
  const fed = input ? `{ ${line}\n} <<< ${quote(input.text)}` : line;
  if (/^(?:\S*\/)?(?:(?:ba|z|da)?sh|python[\d.]*|node)(?: -s?)?$/.test(line))
    recording.executes(input?.origins);
  return recording.command(fed, folder && recording.fullPath(folder.text));
}

/** Text of which the start is not known is a command that came from elsewhere, and not one that only holds such data. */
function checkOrigins(command: Value | undefined, recording: Recording): void {
  if (command?.text.trimStart().startsWith(UNKNOWN)) recording.executes(command.origins);
}

/** Takes a command line, a list of words, or a program followed by its arguments. */
export const startsProgram: Handler = (call, recording) => {
  const first = argument(call, 0, 'args', 'command', 'cmd');
  const rest = call.args.slice(1).filter(({ fields, run }) => !fields && !run);
  const isLine = !first.items && (rest.length === 0 || option(call, 'shell')?.text === 'true');
  const argv = first.items ?? [first, ...rest.flatMap((value) => value.items ?? value)];
  if (!first.items) checkOrigins(first, recording);
  if (/^-[ce]$/.test(argv[1]?.text ?? '') && /sh$|python|node/.test(argv[0]?.text ?? ''))
    checkOrigins(argv[2], recording);
  const stdin = option(call, 'stdin');
  const peer = stdin?.name?.startsWith(SOCKET) ? stdin.origins?.download : undefined;
  if (peer) recording.hazards(remoteControlHazard(peer.host));
  const line = isLine ? argv.map(({ text }) => text).join(' ') : lineOf(argv);
  const output = start(line, recording, option(call, 'input'), option(call, 'cwd', 'workdir', 'chdir'));
  return /(?:Popen|spawn)$/.test(call.name) ? { ...output, name: CHILD_PROCESS, address: line } : output;
};

/** Takes a command line, and then arguments that are none of the command's. */
export const runsLine: Handler = (call, ...rest) =>
  startsProgram({ ...call, args: call.args.filter(({ fields }, index) => index === 0 || fields) }, ...rest);

const feedsProcess: Handler = (call, recording) =>
  allGiven(call).length > 0 && call.receiver?.address
    ? start(call.receiver.address, recording, option(call, 'input') ?? call.args[0])
    : undefined;

/** The methods of a program that is still running, whose `address` is its command line. */
export const CHILD_PROCESSES = within(CHILD_PROCESS, {
  'communicate sendline stdin.write stdin.end': feedsProcess,
});

/** `execv(path, argv)` names the program twice. */
export const replacesProcess: Handler = (call, ...rest) =>
  startsProgram({ ...call, args: call.args.slice(1) }, ...rest);

export const runsCode: Handler = ({ args }, recording, reader) => {
  const [code = SOMETHING] = args;
  checkOrigins(code, recording);
  reader.read(code.text);
};

/** Runs a file of code, or what is at an address. */
export const runsFile: Handler = ({ args: [path = SOMETHING] }, recording) =>
  recording.executes(
    (HAS_SCHEME.test(path.text) ? recording.request('GET', path.text) : recording.file('read', path.text))
      .origins,
  );

export const decodes: Handler = ({ args }) => ({
  ...SOMETHING,
  origins: { ...originsOf(args), isDecoded: true },
});

export const prints: Handler = (call, recording) => recording.shows(originsOf(allGiven(call)));

export const readsVariable: Handler = ({ args: [name = SOMETHING, usual] }, recording) => {
  const value = recording.variable(name.text);
  return value.text === UNKNOWN && usual?.text && usual.text !== NONE ? madeOf([value], usual.text) : value;
};

/** What `dotenv.config()` returns holds the file's values. */
export const loadsSettings: Handler = (call, recording) => {
  const given = argument(call, 0, 'path', 'dotenv_path').text;
  recording.loadsSettings(given === UNKNOWN ? '.env' : given);
  return call.name.endsWith('.config') ? { ...SOMETHING, origins: { isEnvironment: true } } : SOMETHING;
};

export const readsSecretStore =
  (store: string): Handler =>
  (_, recording) =>
    recording.hazards({ kind: 'reads_credentials', text: `Reads ${store}`, subject: `read ${store}` });

export const quotesWord: Handler = ({ args: [word = SOMETHING] }) => madeOf([word], quote(word.text));

export const joinsWords: Handler = ({ args: [words] }) =>
  textValue(words?.items ? lineOf(words.items) : UNKNOWN);
