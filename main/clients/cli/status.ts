import type { Stop } from '../../protocol/halt.ts';
import type { ConfinedJob } from '../../protocol/mandates.ts';
import type { RoleSummary, Status } from '../../protocol/status.ts';
import { ago, formatMoney, plural, visible } from '../../protocol/text.ts';
import { describeNotice } from './notices.ts';
import type { AddCommands } from './shell.ts';

const NAMED_PROFILES = 5;
const CANNOT_CONFINE = 'SHELL COMMANDS DENIED, as it cannot be confined';
const UPGRADE = 'Turn the safeguards on with `countersign policy upgrade`, or on the Policy screen.';

function describeRole(role: RoleSummary): string[] {
  const money = (amount: string): string => formatMoney(amount, role.currency);
  const profiles =
    role.profiles.length > NAMED_PROFILES
      ? plural(role.profiles.length, 'profile')
      : role.profiles.join(', ');
  const notes = [
    profiles || 'no badge yet',
    role.perCall && `${money(role.perCall)} a call`,
    role.perDay && `${money(role.spentToday)} of ${money(role.perDay)} today`,
    role.approval === 'mandate' && (role.isSafeguarded ? 'no card unless a safeguard asks' : 'no card'),
    role.confinement && (role.confinement.obstacle ? CANNOT_CONFINE : 'shell confined'),
    role.paused && 'PAUSED',
  ];
  return [
    `  ${role.name} (${role.principal}): ${notes.filter(Boolean).join('; ')}`,
    ...role.grants.map(
      ({ toolkit, verbs, owns }) => `    ${toolkit}: ${verbs.join(', ')}${owns ? ' [owns]' : ''}`,
    ),
  ];
}

function describeJob({ name, profile, confinement: { by, obstacle } }: ConfinedJob): string {
  const state = obstacle ? CANNOT_CONFINE : `shell confined by its ${by}`;
  return `  ${visible(name)} (${profile}): ${state}`;
}

function describeGate({ version, url, outage }: Status): string {
  if (!url) return `Countersign ${version} is not running, so governed agents are blocked.`;
  if (!outage) return `Countersign ${version} is running at ${url}.`;
  return (
    `Countersign ${version} at ${url} is DENYING EVERY CALL, because no receipt can be stored: ${outage.cause}. ` +
    `That began ${ago(Date.now() - outage.since)}; ${plural(outage.deniedCalls, 'call has', 'calls have')} been denied.`
  );
}

export const gapLines = (gaps: string[]): string[] =>
  gaps.length > 0 ? ['', 'Not covered', ...gaps.map((gap) => `  - ${visible(gap)}`)] : [];

const haltLine = ({ by, at, reason }: Stop): string =>
  `HALTED by ${by} ${ago(Date.now() - at)}${reason ? `: ${visible(reason)}` : '.'}`;

function describeStatus(status: Status & { confined_jobs: ConfinedJob[]; not_covered: string[] }): string[] {
  const { halt, unsavedStop, waiting, notices, roles, confined_jobs: jobs } = status;
  return [
    describeGate(status),
    ...(halt ? [haltLine(halt)] : []),
    ...(unsavedStop ? [`A restart would undo the last halt, pause or revocation. ${unsavedStop}`] : []),
    ...(waiting > 0 ? [`${plural(waiting, 'card is', 'cards are')} waiting.`] : []),
    ...(notices.length > 0
      ? ['', ...notices.flatMap(describeNotice), 'Mark them as read with `countersign notices --dismiss`.']
      : []),
    ...(roles.length > 0 ? ['', 'Roles', ...roles.flatMap(describeRole)] : []),
    ...(jobs.length > 0 ? ['', 'Confined jobs', ...jobs.map(describeJob)] : []),
    ...gapLines(status.not_covered),
    ...(status.hasPolicy && status.unsetSafeguards.length > 0 ? ['', UPGRADE] : []),
  ];
}

export const addStatusCommand: AddCommands = (parent, shell) => {
  parent.subcommand('status', 'show the gate, the roles, and what is not covered').shows(
    async () => ({
      ...(await shell.invoke('status', {})),
      confined_jobs: await shell.invoke('mandate.confinement', {}),
      not_covered: await shell.invoke('status.gaps', {}),
    }),
    describeStatus,
    ({ outage, unsavedStop }) => outage || unsavedStop,
  );
};
