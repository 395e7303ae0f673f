// Changes to start-up files, services, schedules, SSH's files and system folders.
import { isWithin, nameOf } from '../../effects/paths.ts';
import type { ReportContext } from '../context.ts';
import { MACHINE_PATHS, SYSTEM } from './machine-paths.ts';
import { changes, type PlacedTouch } from './touch.ts';
import { shown, someOf, subjectFor, VERB_OF_ACT, verbFor, type Finding } from './wording.ts';

const OWNER_ONLY = /^(?:0?[467]00|(?:go|og)-rwx)$/;

/** The steps that every guide to SSH or to installing a tool begins with, and that change nothing by themselves. */
function isPreparation({ act, path, run }: PlacedTouch, home: string): boolean {
  if (!isWithin(path, home)) return false;
  if (act === 'permit') return run?.program === 'chmod' && run.argv.some((word) => OWNER_ONLY.test(word));
  return act === 'mkdir' || (nameOf(path) === 'known_hosts' && (act === 'append' || act === 'create'));
}

/** A start-up file may be a link into a repository of dotfiles, so the path as it was written counts too. */
function roleOf(
  touch: PlacedTouch,
  { machine: { disk } }: ReportContext,
): { path: string; role: string } | undefined {
  if (!changes(touch) || isPreparation(touch, disk.home) || (touch.run?.program === 'touch' && touch.kind))
    return undefined;
  for (const path of [touch.spelled, touch.path]) {
    const role = MACHINE_PATHS.find(path, disk)?.value;
    // A project may lie in /opt or /usr/src.
    if (role && (role !== SYSTEM || touch.place === 'outside')) return { path, role };
  }
  return undefined;
}

export function machineChanges(touches: PlacedTouch[], context: ReportContext): Finding[] {
  const found = touches.flatMap((touch) => {
    const role = roleOf(touch, context);
    return role ? [{ touch, ...role }] : [];
  });
  return [...Map.groupBy(found, ({ touch, role }) => `${touch.act} ${role}`).values()].map((group) => {
    const involved = group.map(({ touch }) => touch);
    const { act = 'edit', isGuess, kind } = involved[0] ?? {};
    const names = [...new Set(group.map(({ path }) => shown(path, context)))];
    const verb = act === 'overwrite' && kind === 'folder' ? 'write to' : (VERB_OF_ACT[act] ?? 'change');
    const text = `${verbFor(verb, isGuess)} ${someOf(names)}, ${group[0]?.role}`;
    return [{ kind: 'changes_machine', text, subject: subjectFor(act, involved, context) }, involved];
  });
}
