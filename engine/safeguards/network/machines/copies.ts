// Copies to and from other machines. Only those that change the other machine are hazards.
import { UNKNOWN, type ProgramRun } from '../../../effects/effects.ts';
import { optionTable, readArguments } from '../../../effects/options.ts';
import { childOf, nameOf } from '../../../effects/paths.ts';
import { plural } from '../../../text/visible.ts';
import { splitWords } from '../../../text/words.ts';
import { shown } from '../../files/wording.ts';
import { UNKNOWN_PART, type Hazard } from '../../plain-effect.ts';
import type { CallScope } from '../call-scope.ts';
import { machineName, shownHost } from '../destination.ts';
import type { RemoteAccess, RemoteProgram } from './access.ts';

const SCP = optionTable('-cDFiJloPSX=');
const RSYNC =
  optionTable(`-BefMT= --rsh= --rsync-path= --exclude= --include= --exclude-from= --include-from= --filter=
  --files-from= --chmod= --chown= --port= --bwlimit= --timeout= --log-file= --password-file= --link-dest= --backup-dir=
  --compare-dest= --copy-dest= --partial-dir= --temp-dir= --suffix= --max-size= --min-size= --out-format= --info=`);

/** `host:path` and `scp://host/path`. One letter before the colon is a drive. */
function remotePlace(word: string): { host: string; path: string } | undefined {
  const [, authority, path = ''] =
    /^(?:scp|sftp|rsync):\/\/([^/]+)(.*)$/s.exec(word) ??
    /^((?:[^/:@]+@)?(?:\[[^\]/]+\]|[^/:]+))::?(.*)$/s.exec(word) ??
    [];
  if (authority === undefined || /^[a-z]$/i.test(authority)) return undefined;
  // `USER:PASSWORD@HOST:PATH` does not work, but people try it, and the password must not be taken for a path.
  const meant = word.includes('://') ? undefined : /^[^/]*@([^/:@]+):(.*)$/s.exec(path);
  return {
    host: machineName(meant?.[1] ?? authority),
    path: (meant?.[2] ?? path).replaceAll(UNKNOWN, UNKNOWN_PART),
  };
}

function shownFiles(paths: string[], run: ProgramRun, scope: CallScope): string {
  const [only = UNKNOWN] = paths;
  if (paths.length > 1) return plural(paths.length, 'file');
  const path = scope.pathOf(only, run);
  if (path === scope.context.project) return 'the project';
  return path.includes(UNKNOWN) || remotePlace(only) ? 'files' : shown(path, scope.context);
}

export const copy: RemoteProgram = (run, scope) => {
  const isRsync = run.program === 'rsync';
  const parsed = readArguments(run.argv.slice(1), isRsync ? RSYNC : SCP);
  const sources = parsed.operands.slice(0, -1);
  const target = parsed.operands.at(-1) ?? '';
  if (sources.length === 0 || (isRsync && parsed.has('-n', '--dry-run', '--list-only'))) return undefined;
  const from = sources.map(remotePlace).find(Boolean);
  const mayBeRemote = target.startsWith(UNKNOWN) && !from && (!isRsync || parsed.has('-e', '--rsh', '-z'));
  const to = remotePlace(target) ?? (mayBeRemote ? { host: UNKNOWN_PART, path: '' } : undefined);
  const hazards: Hazard[] = [];
  const deletes = ({ host, path }: { host: string; path: string }): Hazard => ({
    kind: 'destroys',
    text: `May delete files in ${path || 'the home folder'} on ${shownHost(host)}`,
    subject: `rsync --delete ${host}:${path}`,
  });
  if (from && parsed.has('--remove-source-files')) hazards.push(deletes(from));
  if (!to) {
    const downloads = [
      target,
      ...sources.map((source) => childOf(target, nameOf(remotePlace(source)?.path ?? source))),
    ];
    return (
      from && {
        host: from.host,
        hazards,
        downloads:
          scope.disk.locate(scope.pathOf(target, run)).kind === 'folder' ? downloads.slice(1) : downloads,
      }
    );
  }
  const text = `${remotePlace(target) ? 'Copies' : 'May copy'} ${shownFiles(sources, run, scope)} to ${shownHost(to.host)}`;
  hazards.push({ kind: 'publishes', text, subject: `copy to ${to.host}:${to.path}` });
  if (parsed.options.some(({ name }) => name.startsWith('--del') && name !== '--delay-updates'))
    hazards.push(deletes(to));
  return { host: to.host, hazards, uploads: sources.filter((source) => !remotePlace(source)) };
};

const SESSION_OPTIONS = { sftp: optionTable('-bBcDFiJloPRsSX='), other: optionTable('-cefpuPU=') };
const UPLOADS = /^(?:m?put|reput|append|send)$/;
const CHANGES = /^(?:m?rm|rmdir|m?delete|del|rename|mv|mkdir|chmod|chown|chgrp|ln|symlink)$/;

/** sftp, ftp and their kin, which take their commands from a script. */
export const fileSession: RemoteProgram = (run, scope): RemoteAccess | undefined => {
  const isSftp = run.program === 'sftp';
  const parsed = readArguments(run.argv.slice(1), SESSION_OPTIONS[isSftp ? 'sftp' : 'other']);
  const scripts = [
    ...(isSftp ? [] : parsed.values('-c', '-e')),
    ...parsed.values(isSftp ? '-b' : '-f').map((path) => scope.fileText(path, run)),
    ...[scope.input(run) ?? []].flat(),
  ];
  const commands = scripts
    .flatMap((script) => script.split(/[;\n]|&&/))
    .map((line) => splitWords(line.replace(/^\s*[-@]/, '')) ?? [UNKNOWN]);
  const target = parsed.operands[0] ?? commands.find(([verb]) => verb === 'open')?.at(-1);
  if (target === undefined) return undefined;
  const place = isSftp ? remotePlace(target) : undefined;
  const host = place?.host ?? machineName(target.replace(/^.*@|^(?:\w+:)?\/\//s, '').split('/')[0] ?? '');
  const hazard = (text: string, subject: string): Hazard[] => [
    { kind: 'publishes', text: `${text} ${shownHost(host)}`, subject },
  ];
  if (scripts.length === 0) {
    const onlyFetches = place !== undefined && /[^/]$/.test(place.path);
    return { host, hazards: onlyFetches ? [] : hazard('Opens a file session on', `${run.program} ${host}`) };
  }
  const sending = commands.filter(
    ([verb = '', ...rest]) =>
      UPLOADS.test(verb) || (verb === 'mirror' && rest.some((word) => /^(?:-\w*R|--reverse)/.test(word))),
  );
  const uploads = sending.flatMap(([verb, ...rest]) =>
    rest.filter((word) => !word.startsWith('-')).slice(0, verb === 'mput' ? undefined : 1),
  );
  const hazards = [
    ...(sending.length > 0 ? hazard(`Copies ${shownFiles(uploads, run, scope)} to`, `copy to ${host}:`) : []),
    ...(commands.some(([verb = '']) => CHANGES.test(verb))
      ? hazard('Changes files on', `change files on ${host}`)
      : []),
    ...(commands.some(([verb = '']) => verb.startsWith(UNKNOWN))
      ? hazard('May change files on', `change files on ${host} ${UNKNOWN_PART}`)
      : []),
  ];
  return { host, hazards, uploads };
};
