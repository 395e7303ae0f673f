// Self-protection errs towards caution about these programs, or does not know them. A card has to say what they really do.
import { optionTable, readArguments } from '../../effects/options.ts';
import { tableOf } from '../../table.ts';
import { gitWordUses } from '../git/files.ts';
import { COPIERS } from './copiers.ts';
import { fd, find } from './finders.ts';
import type { Act, WordUse, WordReader } from './touch.ts';

/** A program that treats all its operands alike, after the first `skip`. */
function each(act: Act, { options = '', skip = 0, descends = false } = {}): WordReader {
  const table = optionTable(options);
  return (args) =>
    readArguments(args, table)
      .operands.slice(skip)
      .map((word) => ({ act, word, descent: descends ? {} : undefined }));
}

const PERMISSIONS = optionTable('-mx= --reference=');

const permits: WordReader = (args) => {
  // A mode such as `-w` looks like an option.
  const words = args.map((word) => (/^-[rwxsai]+$/.test(word) ? `a${word}` : word));
  const parsed = readArguments(words, PERMISSIONS);
  const descent = parsed.has('-R', '--recursive') ? {} : undefined;
  const paths = parsed.operands.slice(parsed.has('-m', '-x', '-b', '--reference') ? 0 : 1);
  return paths.map((word) => ({ act: 'permit', word, descent }));
};

const dd: WordReader = (args) =>
  args
    .filter((word) => /^[io]f=/.test(word))
    .map((word) => ({ act: word.startsWith('if') ? 'read' : 'overwrite', word: word.slice(3) }));

const EDITOR = optionTable('-cuS= --cmd=');

const edits: WordReader = (args) =>
  readArguments(args, EDITOR)
    .operands.filter((word) => !word.startsWith('+'))
    .flatMap((word): WordUse[] => [
      { act: 'name', word },
      { act: 'edit', word, isGuess: true },
    ]);

const SEARCH = optionTable('-ABCGgm= --ignore= --ignore-dir=');

const searches: WordReader = (args) => {
  const parsed = readArguments(args, SEARCH);
  const paths = parsed.operands.length > 1 ? parsed.operands.slice(1) : ['.'];
  const descent = { skipsHiddenFolders: !parsed.has('--hidden', '-u') };
  return paths.map((word) => ({ act: 'read', word, descent }));
};

/** On Windows, `/s` and `-Recurse` are options. */
const removesOnWindows: WordReader = (args) =>
  args.filter((word) => !/^(?:-|\/[a-z]$)/i.test(word)).map((word) => ({ act: 'delete', word, descent: {} }));

export const WORD_READERS = new Map([
  ...COPIERS,
  ...tableOf<WordReader>({
    'find gfind': find,
    'fd fdfind': fd,
    'chmod chown chgrp chattr chflags setfacl': permits,
    'shred srm wipe': each('delete', { options: '-ns= --iterations= --size=', descends: true }),
    'trash trash-put rimraf del-cli trash-cli': each('delete', { descends: true }),
    gio: (args, isFolder) =>
      /^(?:trash|remove)$/.test(args[0] ?? '')
        ? each('delete', { skip: 1, descends: true })(args, isFolder)
        : [],
    sponge: (args, isFolder) => each(args.includes('-a') ? 'append' : 'overwrite')(args, isFolder),
    'less more most bat batcat hexdump hd base32 zless get-content': each('read', {
      options: '-lrn= --language= --style=',
    }),
    'vi vim nvim ex ed nano pico emacs micro sudoedit': edits,
    'remove-item del erase rd': removesOnWindows,
    'dos2unix unix2dos': each('edit'),
    'ag ack': searches,
    dd,
    git: gitWordUses,
  }),
]);

const IN_PLACE = tableOf({
  'perl ruby': /^-[0-9lnpaw]*i/,
  'yq yapf autopep8 clang-format': /^(?:-i|--in-?place)$/,
  'gawk awk': /^inplace$/,
  'prettier biome gofmt': /^(?:-w|--write)$/,
});
const OUTPUT_OPTION = /^(?:-o|--?out|--output|--out-?file|--output-file)$/;

/** What an unknown program does with a word that it is handed, where its options tell. */
export function actsOnWords(program: string, args: string[]): { editsFiles: boolean; outputs: string[] } {
  const inPlace = IN_PLACE.get(program);
  return {
    editsFiles: inPlace !== undefined && args.some((word) => inPlace.test(word)),
    outputs: args.filter(
      (word, index) => OUTPUT_OPTION.test(args[index - 1] ?? '') && /^[/.][^=]*$/.test(word),
    ),
  };
}
