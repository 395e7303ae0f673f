import { ago, formatMoney, plural, visible } from '../../protocol/text.ts';
import type { RoleSummary, Status } from '../../protocol/status.ts';
import { describeNotice } from './notices.ts';
import { show, type AddCommands } from './shell.ts';

const NAMED_PROFILES = 5;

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
    role.approval === 'mandate' && 'no card',
    role.paused && 'PAUSED',
  ];
  return [
    `  ${role.name} (${role.principal}): ${notes.filter(Boolean).join('; ')}`,
    ...role.grants.map(
      ({ toolkit, verbs, owns }) => `    ${toolkit}: ${verbs.join(', ')}${owns ? ' [owns]' : ''}`,
    ),
  ];
}

function describeGate({ version, url, outage }: Status): string {
  if (!url) return `Countersign ${version} is not running, so governed agents are blocked.`;
  if (!outage) return `Countersign ${version} is running at ${url}.`;
  return (
    `Countersign ${version} at ${url} is DENYING EVERY CALL, because no receipt can be stored: ${outage.cause}. ` +
    `That began ${ago(Date.now() - outage.since)}; ${plural(outage.deniedCalls, 'call has', 'calls have')} been denied.`
  );
}

function describeStatus(status: Status, gaps: string[]): string[] {
  const { halt, unsavedStop, waiting, notices, roles } = status;
  return [
    describeGate(status),
    ...(halt
      ? [
          `HALTED by ${halt.by} ${ago(Date.now() - halt.at)}${halt.reason ? `: ${visible(halt.reason)}` : '.'}`,
        ]
      : []),
    ...(unsavedStop ? [`A restart would undo the last halt, pause or revocation. ${unsavedStop}`] : []),
    ...(waiting > 0 ? [`${plural(waiting, 'card is', 'cards are')} waiting.`] : []),
    ...(notices.length > 0
      ? ['', ...notices.flatMap(describeNotice), 'Mark them as read with `countersign notices --dismiss`.']
      : []),
    ...(roles.length > 0 ? ['', 'Roles', ...roles.flatMap(describeRole)] : []),
    ...(gaps.length > 0 ? ['', 'Not covered', ...gaps.map((gap) => `  - ${visible(gap)}`)] : []),
  ];
}

export const addStatusCommand: AddCommands = (parent, shell) => {
  parent
    .command('status')
    .description('show the gate, the roles, and what is not covered')
    .option('--json', 'print JSON')
    .action(async (options: { json?: boolean }) => {
      const status = await shell.invoke('status', {});
      const gaps = await shell.invoke('status.gaps', {});
      show(shell, options, { ...status, not_covered: gaps }, () => describeStatus(status, gaps));
      if (status.outage || status.unsavedStop) shell.exitCode = 1;
    });
};
