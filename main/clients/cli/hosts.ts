// `countersign HOST install`, `uninstall` and `status`, for each host that has a hook.
import { HOOK_HOST_NAMES, HOOK_HOSTS, type HookHost } from '../../protocol/hooks.ts';
import type { HostStatus } from '../../protocol/hosts.ts';
import { visible } from '../../protocol/text.ts';
import { COVERAGE_WORDS } from '../../protocol/wording/host-coverage.ts';
import type { AddCommands } from './shell.ts';

const withBackup = (done: string, { backup }: { backup?: string }): string =>
  visible(backup ? `${done} The earlier settings are in ${backup}.` : done);

function statusLines(host: HookHost, status: HostStatus): string[] {
  const { coverage, governed, profile, remedy, warnings } = status;
  const { title, part } = HOOK_HOSTS[host];
  return [
    `${title} is ${COVERAGE_WORDS[coverage]}${governed ? `, as the profile ${profile}` : ''}.`,
    ...warnings.map(visible),
    ...(remedy ? [`To ${remedy} the ${part}, run: countersign ${host} install`] : []),
  ];
}

export const addHostCommands: AddCommands = (parent, shell) => {
  if (!shell.local) return;
  for (const host of HOOK_HOST_NAMES) {
    const { title, topic, part } = HOOK_HOSTS[host];
    const commands = parent.subcommand(host, `install or remove ${title}'s ${part}`);
    commands
      .subcommand('install', `ask the founder to issue a badge and add the ${part}`)
      .option('--profile <name>', `the profile that ${title} acts as (default: ${host})`)
      .says(async ({ profile }: { profile?: string }) => {
        const done = `Installed. It is confirmed once ${title} starts a session or uses a tool.`;
        return withBackup(done, await shell.invoke(`${topic}.install`, { profile }));
      });
    commands
      .subcommand('uninstall', `ask the founder to remove the ${part} and revoke its badge`)
      .says(async () => withBackup('Removed.', await shell.invoke(`${topic}.uninstall`, {})));
    commands.subcommand('status', `say whether ${title} is governed`).shows(
      () => shell.invoke(`${topic}.status`, {}),
      (status) => statusLines(host, status),
      ({ governed }) => !governed,
    );
  }
};
