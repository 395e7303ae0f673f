// What functions that use files do, in any language.
import { UNKNOWN } from '../../../effects/effects.ts';
import { childOf, nameOf } from '../../../effects/paths.ts';
import type { Intent } from '../../../effects/recorder.ts';
import { PATH_OBJECT, pathObject, resolvePath } from '../operators.ts';
import { ANY_DEPTH } from '../recording.ts';
import {
  argument,
  joinValues,
  listValue,
  madeOf,
  option,
  textValue,
  type Arguments,
  type Value,
} from '../values.ts';
import { onItself, within, type Handler } from './handler.ts';

const pathIn = (call: Arguments): string => argument(call, 0, 'path', 'file', 'filename', 'src').text;

export const uses =
  (intent: Intent): Handler =>
  (call, recording) =>
    recording.file(intent, pathIn(call));

export const reads = uses('read');

export const writes =
  (intent: 'write' | 'append'): Handler =>
  (call, recording) => {
    recording.file(intent, pathIn(call));
    recording.fill(pathIn(call), argument(call, 1, 'content', 'data'), intent === 'append');
  };

export const deletesTree: Handler = (call, recording) => void recording.file('delete', pathIn(call), {});

/** For a function that takes several files, or a list of them. */
export const deletesEach =
  (isRecursive: boolean): Handler =>
  ({ args }, recording) => {
    for (const { text } of args.flatMap((value) => value.items ?? value))
      recording.file('delete', text, isRecursive ? {} : undefined);
  };

/** For a function that takes a source and a target, as the command does. */
export const sameAs =
  (...command: string[]): Handler =>
  (call, recording) => {
    const paths = [pathIn(call), argument(call, 1, 'dst', 'target').text];
    recording.sameAs(...command, ...paths.map((path) => recording.fullPath(path)));
  };

/** Python and Node write a mode as `0o644`. */
export const changesMode: Handler = (call, recording) =>
  recording.sameAs(
    'chmod',
    argument(call, 1, 'mode').text.replace(/^0o/, ''),
    recording.fullPath(pathIn(call)),
  );

const OPEN_FILE = 'openFile';

export const opens: Handler = (call, recording) => {
  const mode = (option(call, 'mode', 'flags') ?? call.args[1])?.text ?? 'r';
  const intent = /^[bt]?[wx]|^r.?\+/.test(mode) ? 'write' : /^[bt]?a/.test(mode) ? 'append' : 'read';
  return { ...recording.file(intent, pathIn(call)), name: OPEN_FILE, address: pathIn(call) };
};

/** What the pattern matches, as one path with unknown parts. The recorder looks for the files when it is used. */
function matchOf(pattern: string): Value {
  const parts = pattern
    .split('/')
    .map((part) => (part === ANY_DEPTH ? part : part.replace(/(?:[*?]|\[[^[\]]*\])+/g, UNKNOWN)));
  return textValue(parts.join('/'));
}

export const globs: Handler = (call, recording) =>
  listValue([matchOf(recording.fullPath(argument(call, 0, 'pathname').text))]);

export const lists: Handler = (call, recording) => {
  recording.file('list', call.args.length > 0 ? pathIn(call) : '.');
  return listValue([textValue(UNKNOWN)]);
};

export const entersFolder: Handler = (call, recording) => {
  recording.file('enter', pathIn(call));
  recording.folder = recording.fullPath(pathIn(call));
};

export const homeFolder: Handler = (_, { context }) => textValue(context.machine.disk.home);
export const workingFolder: Handler = (_, { folder }) => textValue(folder);
export const temporaryPath: Handler = () => textValue('/tmp/tmpXXXXXX');
export const fullPath: Handler = ({ args }, recording) =>
  textValue(recording.fullPath(resolvePath(args).text));
export const joinsPath: Handler = ({ args }) => joinValues(args, '/');
export const baseName: Handler = (call) => textValue(nameOf(pathIn(call)));

export const parentOf = (path: string): string =>
  path.includes('/') ? path.slice(0, path.lastIndexOf('/')) || '/' : path.includes(UNKNOWN) ? UNKNOWN : '.';
export const folderName: Handler = (call) => textValue(parentOf(pathIn(call)));

const asPath =
  (handler: Handler): Handler =>
  (...given) =>
    pathObject(handler(...given) ?? madeOf([]));

export const makesPath: Handler = asPath(({ args }) => resolvePath(args));

const findsBelow = (prefix: string): Handler =>
  onItself(({ args: [folder, pattern] }, recording) => {
    const start = recording.fullPath(folder?.text ?? '.');
    return listValue([pathObject(matchOf(childOf(start, prefix + (pattern?.text ?? '*'))))]);
  });

/** The methods of a path object, and of a file that is open. */
export const FILE_OBJECTS = [
  ...within(PATH_OBJECT, {
    home: asPath(homeFolder),
    cwd: asPath(workingFolder),
    'expanduser resolve absolute': asPath(onItself(fullPath)),
    joinpath: onItself(makesPath),
    with_name: asPath(({ receiver, args }) =>
      resolvePath([textValue(parentOf(receiver?.text ?? UNKNOWN)), ...args]),
    ),
    'glob iterdir': findsBelow(''),
    rglob: findsBelow(`${ANY_DEPTH}/`),
    open: onItself(opens),
    'read_text read_bytes': onItself(reads),
    'write_text write_bytes': onItself(writes('write')),
    unlink: onItself(uses('delete')),
    read: onItself(reads),
    chmod: onItself(changesMode),
    mkdir: onItself(uses('mkdir')),
    'rename replace': onItself(sameAs('mv')),
  }),
  ...within(OPEN_FILE, {
    'write writelines': ({ receiver, args }, recording) =>
      recording.fill(
        receiver?.address ?? UNKNOWN,
        joinValues(args.flatMap((each) => each.items ?? each)),
        true,
      ),
  }),
];
