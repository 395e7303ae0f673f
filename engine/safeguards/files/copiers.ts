// What copiers and archivers do with their words.
import { posix } from 'node:path';
import { optionTable, readArguments } from '../../effects/options.ts';
import { absolute, childOf } from '../../effects/paths.ts';
import { tableOf } from '../../table.ts';
import type { WordUse, WordReader } from './touch.ts';

/** The host in `user@host:path`, or the bucket's scheme in `s3://bucket`. One letter is a drive on Windows. */
const hostIn = (word: string): string | undefined =>
  /^(?:rsync:\/\/|scp:\/\/)?(?:[^/@:]+@)?([^/:]{2,})(?::|(?<=:\/\/.*)\/)/.exec(word)?.[1];

interface Copying {
  descends: boolean;
  /** Whether what lies in this source goes straight into the target. */
  copiesContents?: (source: string) => boolean;
  /** It deletes whatever the source lacks. */
  mirrors?: boolean;
  removesSources?: boolean;
}

function copies(operands: string[], isFolder: (word: string) => boolean, how: Copying): WordUse[] {
  const target = operands.at(-1) ?? '';
  const sources = operands.slice(0, -1);
  const descent = how.descends ? {} : undefined;
  const host = hostIn(target);
  const goesInside = sources.length > 1 || target.endsWith('/') || isFolder(target);
  return sources.flatMap((source) => {
    const isLocal = hostIn(source) === undefined;
    const name = posix.basename(isLocal ? source : source.slice(source.indexOf(':') + 1));
    const end = goesInside && !how.copiesContents?.(source) ? childOf(target, name) : target;
    const uses: WordUse[] = [];
    if (isLocal) uses.push({ act: host ? 'send' : 'read', word: source, descent, to: host ?? end });
    if (isLocal && how.removesSources) uses.push({ act: 'move', word: source, descent, to: host ?? end });
    if (host) return uses;
    const mirrors = how.mirrors && isFolder(end);
    return [...uses, { act: mirrors ? 'delete' : 'overwrite', word: end, descent, isGuess: mirrors }];
  });
}

const RSYNC =
  optionTable(`-efBTM= --rsh= --exclude= --include= --filter= --exclude-from= --include-from= --files-from=
  --chmod= --chown= --port= --bwlimit= --timeout= --link-dest= --backup-dir= --log-file= --password-file= --rsync-path=`);

const rsync: WordReader = (args, isFolder) => {
  const parsed = readArguments(args, RSYNC);
  if (parsed.has('-n', '--dry-run', '--list-only')) return [];
  return copies(parsed.operands, isFolder, {
    descends: parsed.has('-a', '-r', '--archive', '--recursive'),
    copiesContents: (source) => /(?:^\.|\/\.?)$/.test(source),
    mirrors: parsed.options.some(({ name }) => name === '--del' || name.startsWith('--delete')),
    removesSources: parsed.has('--remove-source-files'),
  });
};

const SCP = optionTable('-cDFiJloPSX=');

const scp: WordReader = (args, isFolder) => {
  const parsed = readArguments(args, SCP);
  return copies(parsed.operands, isFolder, { descends: parsed.has('-r') });
};

const RCLONE = optionTable('--config= --exclude= --include= --filter= --transfers= --bwlimit= --log-file=');

const rclone: WordReader = (args, isFolder) => {
  const parsed = readArguments(args, RCLONE);
  const [verb = '', ...operands] = parsed.operands;
  const local = operands.filter((word) => !hostIn(word));
  if (parsed.has('-n', '--dry-run')) return [];
  if (verb === 'cat') return local.map((word) => ({ act: 'read', word, descent: {} }));
  if (/^(?:delete|deletefile|purge)$/.test(verb))
    return local.map((word) => ({ act: 'delete', word, descent: {} }));
  if (!/^(?:copy|move|sync)/.test(verb)) return [];
  return copies(operands.slice(0, 2), isFolder, {
    descends: true,
    copiesContents: (source) => hostIn(source) !== undefined || isFolder(source),
    mirrors: verb === 'sync',
    removesSources: verb.startsWith('move'),
  });
};

const INSTALL = optionTable('-mogt= --mode= --owner= --group= --target-directory=');

const install: WordReader = (args, isFolder) => {
  const parsed = readArguments(args, INSTALL);
  if (parsed.has('-d', '--directory')) return parsed.operands.map((word) => ({ act: 'mkdir', word }));
  const folders = parsed.values('-t', '--target-directory').map((folder) => `${folder}/`);
  return copies([...parsed.operands, ...folders], isFolder, { descends: false });
};

const NONE = optionTable('');

const ditto: WordReader = (args, isFolder) =>
  copies(readArguments(args, NONE).operands, isFolder, { descends: true, copiesContents: isFolder });

/** What an archive holds is not known, so unpacking it only may overwrite, and only in a folder chosen for it. */
function unpacks(archive: string | undefined, folder: string | undefined): WordUse[] {
  const read: WordUse[] = archive ? [{ act: 'read', word: archive }] : [];
  return [...read, { act: folder ? 'overwrite' : 'append', word: folder ?? '.', isGuess: true }];
}

function packs(archive: string | undefined, members: string[], removesSources: boolean): WordUse[] {
  const acts = removesSources ? (['read', 'move'] as const) : (['read'] as const);
  const to = archive === '-' ? undefined : archive;
  const uses = members.flatMap((word) => acts.map((act): WordUse => ({ act, word, descent: {}, to })));
  return to ? [...uses, { act: 'overwrite', word: to }] : uses;
}

const TAR = optionTable(
  '-fCTXI= --file= --directory= --exclude= --exclude-from= --strip-components= --transform=',
);

const tar: WordReader = ([first = '', ...rest]) => {
  // In the old style, the letters have no dash, and the archive follows them wherever `f` stands.
  const letters = first.startsWith('-') ? first : `-${first.replace(/f(.*)/, '$1f')}`;
  const parsed = readArguments([letters, ...rest], TAR);
  const folder = parsed.values('-C', '--directory').at(-1);
  const archive = parsed.values('-f', '--file').at(-1);
  if (parsed.has('-t', '--list', '-O', '--to-stdout')) return archive ? [{ act: 'read', word: archive }] : [];
  if (parsed.has('-x', '--extract', '--get')) return unpacks(archive, folder);
  const members = parsed.operands.map((word) => (folder ? absolute(word, folder) : word));
  return packs(archive, members, parsed.has('--remove-files'));
};

const ZIP = optionTable('-bnPt= --password=');

const zip: WordReader = (args) => {
  const excludesAt = args.findIndex((word) => word === '-x' || word === '--exclude');
  const parsed = readArguments(excludesAt < 0 ? args : args.slice(0, excludesAt), ZIP);
  const [archive, ...members] = parsed.operands;
  return packs(archive, members, parsed.has('-m', '--move'));
};

const UNZIP = optionTable('-dP=');

const unzip: WordReader = (args) => {
  const parsed = readArguments(args, UNZIP);
  const [archive = ''] = parsed.operands;
  if (parsed.has('-l', '-t', '-p', '-v', '-Z')) return [{ act: 'read', word: archive }];
  const [folder] = parsed.values('-d');
  // Without -o it asks before it replaces a file.
  if (parsed.has('-o')) return unpacks(archive, folder);
  return [
    { act: 'read', word: archive },
    { act: 'append', word: folder ?? '.' },
  ];
};

const sevenZip: WordReader = (args) => {
  const [verb, archive, ...members] = args.filter((word) => !word.startsWith('-'));
  if (verb === 'a' || verb === 'u') return packs(archive, members, args.includes('-sdel'));
  if (verb === 'x' || verb === 'e')
    return unpacks(archive, args.find((word) => word.startsWith('-o'))?.slice(2));
  return archive ? [{ act: 'read', word: archive }] : [];
};

export const COPIERS = tableOf<WordReader>({
  rsync,
  scp,
  rclone,
  install,
  ditto,
  'tar gtar bsdtar': tar,
  zip,
  unzip,
  '7z 7za 7zz': sevenZip,
});
