// Where a confined git may connect with the founder's sign-in, and what it may change there.
import { hash } from 'node:crypto';
import { compileGlob, escapeWildcards } from '../policy/glob.ts';
import type { GitConfig } from '../safeguards/indirect/git-config.ts';
import { hazardsOf, UNKNOWN_PART, type EffectReport } from '../safeguards/plain-effect.ts';

export interface Remote {
  name: string;
  /** As `addressOf` gives it. */
  address: string;
}

/** `host[:port]/path`, which is the same for a repository over HTTPS and over SSH. Undefined for a local path. */
export function addressOf(url: string): string | undefined {
  const [, scpHost, scpPath] = (!url.includes('://') && /^(?:[^@/:]+@)?([\w.-]+):(.+)$/.exec(url)) || [];
  const parsed = URL.parse(scpHost ? `ssh://${scpHost}/${scpPath}` : url);
  if (!parsed || !/^(?:https?|ssh|git\+ssh):$/.test(parsed.protocol) || parsed.search || parsed.hash)
    return undefined;
  const path = parsed.pathname.replace(/^\/+|(?:\.git)?\/*$/g, '');
  return `${parsed.host.toLowerCase().replace(/:22$/, '')}/${path}`;
}

export const hostOf = (address: string): string => address.split('/', 1)[0] ?? '';

/** The address as it is written, and as each `insteadOf` setting would rewrite it. */
export function addressesOf(url: string, config: GitConfig): string[] {
  const rewritten = [...config].flatMap(([key, start]) => {
    const base = /^url\.(.+)\.(?:push)?insteadof$/.exec(key)?.[1];
    return base && url.startsWith(start) ? base + url.slice(start.length) : [];
  });
  return [url, ...rewritten].flatMap((each) => addressOf(each) ?? []);
}

export function remotesIn(config: GitConfig): Remote[] {
  return [...config].flatMap(([key, url]) => {
    const name = /^(?:remote|submodule)\.(.+)\.(?:push)?url$/.exec(key)?.[1];
    return name ? addressesOf(url, config).map((address) => ({ name, address })) : [];
  });
}

const CONNECTS =
  /^(?:fetch|pull|push|clone|ls-remote|subtree|remote (?:update|show|prune|set-head|add)|submodule (?:update|add))(?: |$)/;

/** By its subcommand, with options left out. */
export const connects = (words: string[]): boolean => CONNECTS.test(words.join(' '));

export interface RefUpdate {
  from: string;
  to: string;
  ref: string;
}

const isNothing = (id: string): boolean => /^0+$/.test(id);

/**
 * The list of changes that opens a push, and its length in bytes. Undefined while it is incomplete.
 * It throws on anything but plain updates.
 */
export function readUpdates(bytes: Buffer): { updates: RefUpdate[]; length: number } | undefined {
  const updates: RefUpdate[] = [];
  for (let at = 0; at + 4 <= bytes.length;) {
    const header = bytes.toString('latin1', at, at + 4);
    if (header === '0000') return { updates, length: at + 4 };
    const end = at + (/^[\da-f]{4}$/.test(header) ? parseInt(header, 16) : 0);
    if (end > bytes.length) return undefined;
    const line = bytes.toString('utf8', at + 4, end).replace(/\0.*|\n$/s, '');
    const [, from, to, ref] = /^([\da-f]{40,64}) ([\da-f]{40,64}) (refs\/\S+)$/.exec(line) ?? [];
    if (from && to && ref) updates.push({ from, to, ref });
    else if (!/^shallow [\da-f]+$/.test(line))
      throw new Error('The push is not a plain list of branches and tags.');
    at = end;
  }
  return undefined;
}

/** What the judged call said that it pushes, such as `--force origin/main` or `--tags origin`. */
export function pushesIn(report: EffectReport): string[] {
  return hazardsOf(report).flatMap(({ subject }) => {
    const [, subtree, push] = /^git (?:-[Cc] .+? )?(subtree )?push (.+?)(?: …)?$/.exec(subject) ?? [];
    return (subtree ? push?.replace(' ', '/') : push) ?? [];
  });
}

/**
 * Whether one of `pushes` allows an update on the remote that has these `names`. With `if it adds`, it does provided
 * that the new commit descends from the old one.
 */
export function allowsUpdate(
  pushes: string[],
  names: string[],
  update: RefUpdate,
): 'yes' | 'if it adds' | 'no' {
  const { from, to, ref } = update;
  const name = ref.replace(/^refs\/(?:heads|tags)\//, '');
  const covering = pushes.filter((push) => {
    const [, option = '', place = ''] = /^(?:--force )?(?:(--[a-z]+) )?(.*)$/.exec(push) ?? [];
    const isPlace = compileGlob(place.split(/[…*]/).map(escapeWildcards).join('*'));
    const isNamed = names.some((remote) => isPlace(`${remote}/${name}`));
    const isWhole = names.some(isPlace);
    if (option === '--mirror') return isWhole;
    if (isNothing(to)) return option === '--delete' ? isNamed : option === '--prune' && isWhole;
    if (option === '') return isNamed;
    const folder = { '--all': 'refs/heads/', '--tags': 'refs/tags/' }[option];
    const isNewTag = option === '--followtags' && ref.startsWith('refs/tags/') && isNothing(from);
    return isWhole && (isNewTag || (folder !== undefined && ref.startsWith(folder)));
  });
  if (covering.length === 0) return 'no';
  const mayReplace = covering.some((push) => /^--(?:force|mirror) /.test(push));
  return mayReplace || isNothing(from) || isNothing(to) ? 'yes' : 'if it adds';
}

/** For `pushes`, where the call also sends the tags of its commits. */
export const FOLLOWED_TAGS = `--followtags ${UNKNOWN_PART}`;

/**
 * Whether the output of `git cat-file --batch` shows a line of commits from the new one back to the old one. Each id is
 * worked out here, because the job controls the repository and could make git say anything.
 */
export function provesDescent(batch: Buffer, { from, to }: RefUpdate): boolean {
  const parents = new Map<string, string[]>();
  for (let at = 0; at < batch.length;) {
    const start = batch.indexOf('\n', at) + 1;
    const size = Number(/^\w+ commit (\d+)\n$/.exec(batch.toString('latin1', at, start))?.[1]);
    if (!size) break;
    const commit = batch.subarray(start, start + size);
    const id = hash(
      to.length === 40 ? 'sha1' : 'sha256',
      Buffer.concat([Buffer.from(`commit ${size}\0`), commit]),
    );
    const lines = /^tree \w+\n((?:parent \w+\n)*)/.exec(commit.toString('latin1'))?.[1];
    parents.set(id, lines?.match(/[\da-f]{40,}/g) ?? []);
    at = start + size + 1;
  }
  const reached = new Set([to]);
  for (const id of reached) for (const parent of parents.get(id) ?? []) reached.add(parent);
  return reached.has(from);
}
