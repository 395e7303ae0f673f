// Credentials that a call reads, copies or sends.
import type { Disk } from '../../effects/disk.ts';
import { childOf, isWithin, nameOf } from '../../effects/paths.ts';
import { mayMatchName } from '../../effects/wildcards.ts';
import type { ReportContext, Touched } from '../context.ts';
import {
  holdsSecret,
  isPlainSettings,
  isCredentialFile,
  isCredentialName,
  isEnvFile,
  isInStore,
  storesIn,
} from './credential-paths.ts';
import { staysPrivate } from './credential-uses.ts';
import { Flows } from './flows.ts';
import { gitStateOf } from './git-state.ts';
import { isInGitFolder } from './history.ts';
import { skipTest } from './skips.ts';
import type { Survey } from './survey.ts';
import type { PlacedTouch, Touch } from './touch.ts';
import { shown, someOf, subjectFor, verbFor, type Finding } from './wording.ts';

const MOST_WORDS = 20;

/** `*.pem` and `.env*` ask for credentials, and `*.json` does not. */
const asksForCredentials = (pattern: string): boolean =>
  !pattern.startsWith('!') &&
  ['', 'x', 'rsa'].some((filling) => isCredentialName(pattern.replaceAll('*', filling)));

function selectsFromStore(store: string, names: string[], disk: Disk, survey: Survey): boolean {
  const { files, isComplete } = survey.filesUnder(store, { names });
  return !isComplete || files.some((file) => isInStore(file, disk));
}

/** A store of credentials that lies under the folder, and that the search would look into. */
function storeUnder(
  { path, descent }: Touch,
  { machine }: ReportContext,
  survey: Survey,
): string | undefined {
  const { disk, isStandIn } = machine;
  if (!isWithin(disk.home, path) && !isWithin(path, disk.home)) return undefined;
  const names = descent?.names;
  return storesIn(disk.home).find((store) => {
    if (!isWithin(store, path) || (descent?.skipsHiddenFolders && store.includes('/.', path.length)))
      return false;
    const { kind } = survey.locate(store);
    if (!names) return kind !== undefined || isStandIn;
    if (kind !== 'folder') return kind !== undefined && mayMatchName(names, nameOf(store));
    return selectsFromStore(store, names, disk, survey);
  });
}

/** A committed file such as .env.test, in which no secret shows, is there for everyone who works on the project. */
function isSharedSettings({ path, kind, root }: PlacedTouch, survey: Survey): boolean {
  if (kind !== 'file' || !root || !isPlainSettings(path) || isInGitFolder(path)) return false;
  const text = survey.text(path);
  return Boolean(text) && !holdsSecret(text ?? '') && gitStateOf(path, root, survey) === 'saved';
}

/** The folder's own .env, if the search would print a line of it that holds a secret. */
function envFileFound(
  touch: Touch,
  { machine: { disk } }: ReportContext,
  survey: Survey,
): string | undefined {
  const { path, descent, skips = {}, sought } = touch;
  // A .env with secrets in it is nearly always ignored, and git is too slow to ask about every search.
  if (!sought || skips.ignored) return undefined;
  const words = sought.flatMap((pattern) => pattern.toLowerCase().split(/\\?\|/)).slice(0, MOST_WORDS);
  const literals = words.map((word) => word.replace(/^[(^]+|\\b|[)$]+$/g, '').replace(/\.[*+].*|^\.$/s, ''));
  const isSkipped = skipTest(skips, { disk });
  return survey
    .list(path)
    ?.filter(({ name, kind }) => kind === 'file' && isEnvFile(name) && isCredentialName(name))
    .map(({ name }) => childOf(path, name))
    .filter((file) => mayMatchName(descent?.names, nameOf(file)) && !isSkipped(file))
    .find((file) => {
      const lines = (survey.text(file) ?? '').split('\n');
      const isMatch = (line: string): boolean => literals.some((word) => line.toLowerCase().includes(word));
      return holdsSecret(lines.filter(isMatch).join('\n'));
    });
}

/** What a sentence calls the credentials that the touch takes in. Undefined if there are none. */
function credentialsIn(
  touch: PlacedTouch,
  isSent: boolean,
  context: ReportContext,
  survey: Survey,
): string | undefined {
  const { disk, isStandIn } = context.machine;
  const { act, path, spelled, kind, descent } = touch;
  const folder = shown(path, context);
  const names = descent?.names;
  if (kind !== 'folder') {
    // A mere word, as in `kubectl get secrets` or `node -p process.env`, is no file.
    const isWord = act === 'name' && !kind && !nameOf(path).startsWith('.env') && !isInStore(path, disk);
    const found = isWord
      ? undefined
      : [...new Set([spelled, path])].find((each) => isCredentialFile(each, disk, survey));
    if (found && isSharedSettings(touch, survey)) return undefined;
    if (found || !isStandIn) return found && shown(found, context);
  }
  if (isInStore(path, disk))
    return !names || selectsFromStore(path, names, disk, survey) ? `the credentials in ${folder}` : undefined;
  if (!descent) return undefined;
  const asked = names?.filter(asksForCredentials) ?? [];
  if (asked.length > 0) return `files matching ${someOf(asked)} in ${folder}`;
  const store = storeUnder(touch, context, survey);
  if (store) return `files in ${folder} (${shown(store, context)} among them)`;
  const envFile = envFileFound(touch, context, survey);
  if (envFile) return `the matching lines of ${shown(envFile, context)}`;
  // A search of the project is everyday work, but its .env must not leave with a copy of it.
  const isFiltered =
    names !== undefined || touch.run?.argv.some((word) => /^(?:--exclude|--filter|-x$)/.test(word));
  const isSecretsFolder = /^\.?(?:secrets|credentials)$/.test(nameOf(path));
  if (isFiltered || !(isSent || isSecretsFolder)) return undefined;
  const held = survey
    .list(path)
    ?.find((entry) => entry.kind === 'file' && isCredentialFile(childOf(path, entry.name), disk, survey));
  return held && shown(childOf(path, held.name), context);
}

/** A copy of .env under such a name in the project, as for a backup or a new work tree, is guarded as the original is. */
function staysGuarded({ path, to, run }: Touch, inProject: Set<string>): boolean {
  if (to === undefined || (run && !/^(?:cp|mv|install|rsync|sed)$/.test(run.program))) return false;
  if (run?.program === 'sed' && run.argv.some((word) => /^-[a-zA-Z]*i|^--in-place/.test(word))) return true;
  return inProject.has(to) && isEnvFile(path) && isEnvFile(to) && isCredentialName(nameOf(to));
}

const COPIES = /^(?:cp|mv|install|rsync|ditto|tar|zip|7z)$/;

/** The verb of the sentence, and what follows its object. */
function useOf({ act, to, run }: Touch, host: string | undefined, context: ReportContext): [string, string] {
  if (host) return ['send', ` to ${host}`];
  if (act === 'name') return ['pass', ` to ${run?.program ?? 'a program'}`];
  if (act === 'send') return ['send', ''];
  return to && COPIES.test(run?.program ?? '')
    ? [run?.program === 'mv' ? 'move' : 'copy', ` to ${shown(to, context)}`]
    : ['read', ''];
}

export function exposedCredentials(
  touches: PlacedTouch[],
  touched: Touched,
  context: ReportContext,
  survey: Survey,
): Finding[] {
  const flows = new Flows(touched, context);
  const inProject = new Set(touches.filter(({ root }) => root).map(({ path }) => path));
  const exposed = touches.flatMap((touch) => {
    if (touch.act !== 'read' && touch.act !== 'send' && touch.act !== 'name') return [];
    const isSent = touch.descent !== undefined && flows.hostReachedBy(touch) !== undefined;
    const what = credentialsIn(touch, isSent, context, survey);
    if (!what) return [];
    const host = flows.hostReachedBy(touch);
    const isHarmless = staysGuarded(touch, inProject) || staysPrivate(touch, flows);
    return isHarmless && !host ? [] : [{ touch, what, use: useOf(touch, host, context) }];
  });
  // Code opens a file before it sends it, and the sending says it all.
  const sent = new Set(exposed.filter(({ touch }) => touch.act === 'send').map(({ touch }) => touch.path));
  const told = exposed.filter(({ touch }) => touch.act !== 'read' || touch.run || !sent.has(touch.path));
  return [...Map.groupBy(told, ({ use }) => use.join()).values()].map((group) => {
    const involved = group.map(({ touch }) => touch);
    const [verb = '', ending = ''] = group[0]?.use ?? [];
    const isGuess = involved.every((touch) => touch.isGuess);
    const text = `${verbFor(verb, isGuess)} ${someOf([...new Set(group.map(({ what }) => what))])}${ending}`;
    return [
      { kind: 'reads_credentials', text, subject: subjectFor(verb, involved, context) + ending },
      involved,
    ];
  });
}
