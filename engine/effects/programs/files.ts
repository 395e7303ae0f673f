// Programs that make, move and remove files.
import { posix } from 'node:path';
import { tableOf } from '../../table.ts';
import { mayBeFolder, type PathKind } from '../disk.ts';
import { UNKNOWN, type FileEffect } from '../effects.ts';
import type { Invocation, Program } from '../invocation.ts';
import { optionTable, readArguments, type Arguments } from '../options.ts';
import { absolute, childOf, expandHome, tidy } from '../paths.ts';
import { takingPaths } from './text.ts';

const TARGET = '-t= --target-directory= -T --no-target-directory';
const COPY = optionTable(
  `${TARGET} -afinpPrRuvL --recursive --archive --force --no-clobber --update --verbose`,
);
const MOVE = optionTable(`${TARGET} -finuv --force --no-clobber --update --verbose`);
const LINK = optionTable(`${TARGET} -fnrsv`);
const REMOVE = optionTable('-dfiIrRv --force --recursive --verbose');
const TEE = optionTable('-ai --append');
const COMPRESS = optionTable('-cdfklnqtv123456789 --stdout --decompress --keep --force --test');
const NONE = optionTable('');

/** Each source with each path that it may end up at. */
function transfers({ recorder, run }: Invocation, parsed: Arguments): [source: string, target: string][] {
  const sources = [...parsed.operands];
  const [named] = parsed.values('-t', '--target-directory');
  const target = named ?? (sources.length > 1 ? sources.pop() : undefined) ?? '.';
  const isFolder = named !== undefined || sources.length > 1 || target.endsWith('/');
  let kind: PathKind | undefined = isFolder ? 'folder' : undefined;
  if (!target.includes(UNKNOWN)) kind ??= recorder.locate(target, run.folder).kind;
  const mayGoInside = mayBeFolder(kind) && !parsed.has('-T', '--no-target-directory');
  const mayReplace = !mayGoInside || kind === 'unknown';
  return sources.flatMap((source) =>
    [...(mayReplace ? [target] : []), ...(mayGoInside ? [childOf(target, posix.basename(source))] : [])].map(
      (end): [string, string] => [literal(source), literal(end)],
    ),
  );
}

/** To these programs `-` is a file like any other. */
const literal = (path: string): string => (path === '-' ? './-' : path);

function copy(invocation: Invocation): void {
  const parsed = invocation.parse(COPY);
  const descends = parsed.has('-r', '-R', '-a', '--recursive', '--archive') || !parsed.understood;
  for (const [source, target] of transfers(invocation, parsed)) {
    const read = invocation.file('read', source, descends ? { followsLinks: true } : undefined);
    invocation.file('write', target, read?.descent && {});
  }
}

/** Marks both ends of a move that replaces nothing. */
function markMove(removed?: FileEffect, written?: FileEffect): void {
  if (removed && !mayBeFolder(removed.kind) && written?.access === 'create')
    removed.moved = written.moved = true;
}

function move(invocation: Invocation): void {
  for (const [source, target] of transfers(invocation, invocation.parse(MOVE))) {
    // Moving a file to where it may be read is as good as reading it.
    const read = invocation.file('read', source, {});
    const removed = invocation.file('delete', source, {});
    const written = invocation.file('write', target, mayBeFolder(read?.kind) ? {} : undefined);
    markMove(removed, written);
    const replacesLink =
      written && written.path !== invocation.recorder.entryOf(target, invocation.run.folder);
    if (replacesLink) invocation.file('delete', target);
  }
}

function link(invocation: Invocation): void {
  const { recorder, run } = invocation;
  const parsed = invocation.parse(LINK);
  recorder.step(parsed.operands.length);
  invocation.needsExactArguments();
  for (const [source, target] of transfers(invocation, parsed)) {
    invocation.file('write', target);
    const place = tidy(absolute(target, run.folder));
    const isFromLink = parsed.has('-s') && !parsed.has('-r');
    const leadsTo = absolute(source, isFromLink ? posix.dirname(place) : run.folder);
    invocation.file('name', leadsTo);
    if (!leadsTo.includes(UNKNOWN)) recorder.linkTo(leadsTo, place);
  }
}

function remove(invocation: Invocation): void {
  const parsed = invocation.parse(REMOVE);
  const descends = parsed.has('-r', '-R', '--recursive') || !parsed.understood;
  invocation.files('delete', parsed.operands.map(literal), descends ? {} : undefined);
}

function compressor(suffix: string, unpacks = false): Program {
  return (invocation) => {
    const parsed = invocation.parse(COMPRESS);
    invocation.files('read', parsed.operands, parsed.has('-r') ? {} : undefined);
    if (parsed.has('-c', '--stdout', '-t', '--test', '-l')) return;
    for (const path of parsed.operands) {
      const isUnpacking = unpacks || parsed.has('-d', '--decompress');
      const isNamed = !isUnpacking || path.endsWith(suffix);
      if (!isNamed) invocation.needsExactArguments();
      const target = isUnpacking ? path.slice(0, -suffix.length) : path + suffix;
      const written = isNamed ? invocation.file('write', target) : undefined;
      if (parsed.has('-k', '--keep')) continue;
      markMove(invocation.file('delete', path, parsed.has('-r') ? {} : undefined), written);
    }
  };
}

/** A program that needs its exact arguments, and whose likely effects are recorded as guesses. */
function guessed(describe: (invocation: Invocation, parsed: Arguments) => void, table = NONE): Program {
  return (invocation) => {
    invocation.needsExactArguments();
    invocation.recorder.guessing(() => describe(invocation, readArguments(invocation.args, table)));
  };
}

const changesMode = guessed((invocation, parsed) => {
  const paths = parsed.operands.slice(parsed.operands.length > 1 ? 1 : 0);
  if (parsed.has('-R', '--recursive')) invocation.files('delete', paths, {});
  else invocation.files('write', paths);
});
const synchronises = guessed((invocation, parsed) => {
  const { operands } = parsed;
  invocation.files('read', operands.slice(0, -1), {});
  if (parsed.has('--remove-source-files')) invocation.files('delete', operands.slice(0, -1), {});
  for (const [source, target] of transfers(invocation, { ...parsed, values: () => [], has: () => false })) {
    // With a slash at its end, a source's contents go straight into the last operand.
    if (!source.endsWith('/')) invocation.file('write', target, {});
    else invocation.file(parsed.has('--delete') ? 'delete' : 'write', operands.at(-1) ?? target, {});
  }
});

const TAR = optionTable('-fCTX= --file= --directory= --exclude=');

const packsOrUnpacks = guessed((invocation) => {
  const [first = '', ...rest] = invocation.args;
  const letters = first.startsWith('-') ? first : `-${first.replace(/f(.*)/, '$1f')}`;
  const parsed = readArguments([letters, ...rest], TAR);
  const folder = parsed.values('-C', '--directory').at(-1) ?? '.';
  const members = parsed.operands.map((path) => absolute(path, folder));
  if (parsed.has('-x', '--extract', '--get')) invocation.files('write', [folder, ...members], {});
  else if (!parsed.has('-t', '--list')) {
    invocation.files(parsed.has('--remove-files') ? 'delete' : 'read', members, {});
    invocation.files('write', parsed.values('-f', '--file'));
  }
});

/** Listing an archive only reads it, unless a colon puts it on another host. */
function tar(invocation: Invocation): void {
  const letters = invocation.args.slice(0, -1).join(' ');
  const archive = invocation.args.at(-1) ?? '';
  const lists = /^(?:-?[tvzjJ]*f|(?:-[tvzjJ]+ )+-[tvzjJ]*f)$/.test(letters) && letters.includes('t');
  if (lists && !archive.includes(':')) invocation.file('read', archive);
  else packsOrUnpacks(invocation);
}

export const FILE_PROGRAMS = tableOf<Program>({
  cp: copy,
  mv: move,
  ln: link,
  'rm unlink': remove,
  rmdir: takingPaths('delete', '-v'),
  mkdir: takingPaths('mkdir', '-pv --parents'),
  touch: takingPaths('append', '-acm'),
  tee: (invocation) => {
    const parsed = invocation.parse(TEE);
    invocation.files(parsed.has('-a', '--append') ? 'append' : 'write', parsed.operands.map(literal));
  },
  truncate: takingPaths('write', '-c -s= --size='),
  gzip: compressor('.gz'),
  gunzip: compressor('.gz', true),
  xz: compressor('.xz'),
  bzip2: compressor('.bz2'),
  tar,
  'zip 7z ag ack rclone': guessed((invocation, { operands }) => invocation.files('read', operands, {})),
  'rsync scp install ditto': synchronises,
  unzip: guessed(
    (invocation, parsed) => invocation.files('write', parsed.values('-d'), {}),
    optionTable('-d='),
  ),
  'chmod chown chattr setfacl': changesMode,
  'shred trash trash-put': guessed((invocation, { operands }) => invocation.files('delete', operands, {})),
  sponge: guessed((invocation, { operands }) => invocation.files('write', operands)),
  dd: guessed((invocation, { operands }) => {
    for (const operand of operands.filter((word) => /^[io]f=/.test(word))) {
      const path = expandHome(operand.slice(3), invocation.recorder.disk.home);
      invocation.file(operand.startsWith('if') ? 'read' : 'write', path);
    }
  }),
});
