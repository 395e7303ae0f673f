// How every surface speaks of confinement and named ships.
import type { ConfinedBy, Confinement } from '../confinement.ts';
import type { ShipView } from '../mandates.ts';
import type { Receipt } from '../receipt.ts';
import type { RoleSummary } from '../status.ts';
import { plural } from '../text.ts';

export function confinementText(confinement: Confinement | undefined): string {
  if (!confinement) return 'Its shell commands are not confined.';
  const { by, obstacle } = confinement;
  if (obstacle)
    return `Its shell commands are denied, because they must be confined and cannot be. ${obstacle}`;
  const where = by === 'mandate' ? 'by its mandate' : 'to the project that they start in';
  return `Its shell commands are confined ${where}. Other tools, such as execute_code, are not.`;
}

export const deniedText = (who: string, obstacle: string): string =>
  `${who} must be confined and cannot be, so its shell commands are denied. ${obstacle}`;

/** One sentence for each role, or else each of its profiles, that must be confined and cannot be. */
export const confinementGaps = (roles: RoleSummary[]): string[] =>
  roles.flatMap(({ name, confinement, unconfinable }) => {
    if (!confinement) return [];
    if (confinement.obstacle) return deniedText(`Role ${name}`, confinement.obstacle);
    return unconfinable.map(({ profile, obstacle }) => deniedText(`Profile ${profile}`, obstacle));
  });

/** For the founder, about a host that does not offer confinement. `host` is the one that its badge names. */
export function updateAdvice(host: string | undefined): string {
  const how = host ? `with \`countersign ${host} install\`` : 'in Setup';
  return (
    'Its host did not offer confinement with its latest shell command. That takes a shell on this machine and ' +
    `the current plugin or hook: update it ${how}, and let it run a command.`
  );
}

/** Of one command, on its card or its receipt. Undefined for one that is not confined. */
export function sandboxText(by: ConfinedBy | undefined): string | undefined {
  return by && (by === 'mandate' ? "Confined by its job's mandate" : 'Confined to its project');
}

/** A command whose card still waits, or was refused, has not left the sandbox. */
export const hasLeftSandbox = (receipt: Receipt): boolean =>
  receipt.leaves_sandbox === true &&
  ['allowed', 'approved'].includes(receipt.decision) &&
  receipt.outcome !== 'not_run';

const times = (count: number): string => ['once', 'twice'][count - 1] ?? `${count} times`;

export const timesARun = (count: number): string => `${times(count)} a run`;

export function seenText({ seen }: ShipView): string {
  if (!seen) return 'not seen in the runs on record';
  const most = seen.runs > 1 ? `, at most ${timesARun(seen.mostInARun)}` : '';
  return `seen ${times(seen.times)} in ${plural(seen.runs, 'run')}${most}`;
}
