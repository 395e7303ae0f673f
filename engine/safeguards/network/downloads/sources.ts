// What a run brings from another machine, and where it puts it.
import type { Disk } from '../../../effects/disk.ts';
import type { ProgramRun } from '../../../effects/effects.ts';
import { optionTable, readArguments } from '../../../effects/options.ts';
import { nameOf } from '../../../effects/paths.ts';
import { UNKNOWN_PART } from '../../plain-effect.ts';
import type { CallScope } from '../call-scope.ts';
import { destinationOf, isThisMachine, machineName } from '../destination.ts';
import { remoteAccessOf } from '../machines/programs.ts';
import { remoteTransfers } from '../outgoing.ts';
import { transfersOf } from '../requests/clients.ts';
import type { Download, Origin } from './hazards.ts';
import { downloadsInCode } from './in-code.ts';

/** Undefined for an address on this machine. */
export function originAt(address: string, disk: Disk): Origin | undefined {
  const from = destinationOf(address);
  return from && !isThisMachine(from.host, disk)
    ? { host: machineName(from.host), path: from.path }
    : undefined;
}

const ANY_PATH = `/${UNKNOWN_PART}`;
const GIT = optionTable(
  '-Ccbjo= --branch= --depth= --origin= --config= --filter= --jobs= --reference= --template=',
);

function clone({ program, argv }: ProgramRun, { disk }: CallScope): Download[] {
  if (!argv.includes('clone')) return [];
  const parsed = readArguments(argv.slice(1), GIT);
  const [source = '', folder] = parsed.operands.slice(parsed.operands.indexOf('clone') + 1);
  const isAddress = /^[^/]+:/.test(source);
  if (program === 'git' && !isAddress) return [];
  const from = originAt(
    isAddress
      ? source.replace(/^([^/:]+):(?!\/\/)/, '$1/')
      : `${program === 'gh' ? 'github' : 'gitlab'}.com/${source}`,
    disk,
  );
  if (!from) return [];
  const target = folder ?? nameOf(from.path.replace(/(?:\.git)?\/?$/, ''));
  return [{ ...from, savedAs: [[...parsed.values('-C'), target].join('/')] }];
}

/** `aws s3 cp s3://BUCKET/KEY TARGET`, `gsutil cat gs://BUCKET/KEY` and the like. */
function fromBucket({ argv }: ProgramRun): Download[] {
  const at = argv.findIndex((word) => /^(?:s3|gs):\/\//.test(word));
  const from = at > 0 && /^(?:cp|cat)$/.test(argv[at - 1] ?? '') ? destinationOf(argv[at] ?? '') : undefined;
  if (!from) return [];
  const target = argv[at + 1] ?? '-';
  const savedAs = target.startsWith('-')
    ? []
    : [/(?:^\.|\/)$/.test(target) ? `${target}/${nameOf(from.path)}` : target];
  return [{ host: from.host, path: from.path, savedAs }];
}

const GH_DOWNLOAD = optionTable('-DOpRA= --dir= --output= --pattern= --repo= --archive=');

function fromGitHub({ argv }: ProgramRun): Download[] | undefined {
  const parsed = readArguments(argv.slice(1), GH_DOWNLOAD);
  const command = parsed.operands.slice(0, 2).join(' ');
  if (command === 'gist view')
    return [{ host: 'gist.github.com', path: `/${parsed.operands[2]}`, savedAs: [] }];
  if (command !== 'release download') return undefined;
  const target = parsed.values('-O', '--output', '-D', '--dir').at(-1) ?? '.';
  return [{ host: 'github.com', path: ANY_PATH, savedAs: target === '-' ? [] : [target] }];
}

/** Any other program that is handed a web address may print what is there. */
function fromAnyAddress({ contacts }: ProgramRun, { disk }: CallScope): Download[] {
  const contact = contacts.find(({ host }) => !host.includes('://'));
  const from = contact && originAt(contact.host + contact.path, disk);
  return from ? [{ ...from, savedAs: [] }] : [];
}

const LOOKS_UP_TEXT = new Set(['dig', 'nslookup', 'host']);

export function downloadsOf(run: ProgramRun, scope: CallScope): Download[] {
  const { program, argv } = run;
  if (['git', 'gh', 'glab'].includes(program) && argv.includes('clone')) return clone(run, scope);
  const released = program === 'gh' ? fromGitHub(run) : undefined;
  if (released) return released;
  if (['aws', 'gsutil', 'gcloud'].includes(program)) return fromBucket(run);
  if (LOOKS_UP_TEXT.has(program)) return [{ host: 'DNS', path: ANY_PATH, savedAs: [] }];
  const access = remoteAccessOf(run, scope);
  if (access)
    return access.downloads || access.sends
      ? [{ host: access.host, path: ANY_PATH, savedAs: access.downloads ?? [] }]
      : [];
  if (!transfersOf(run, scope)) return downloadsInCode(run) ?? (run.code ? [] : fromAnyAddress(run, scope));
  return remoteTransfers(run, scope).map(({ host, address, savesTo }) => ({
    host,
    path: destinationOf(address)?.path ?? '',
    savedAs: savesTo === undefined || savesTo === '/dev/stdout' ? [] : [savesTo],
  }));
}
