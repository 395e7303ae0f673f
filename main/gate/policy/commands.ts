import { Refusal } from '../../../engine/errors.ts';
import type { PolicyEdit } from '../../protocol/policy.ts';
import type { Handlers } from '../command.ts';
import type { Hosts } from '../hosts.ts';
import { summariseRoles, type RoleUses } from '../status.ts';
import { policyFileCommands } from './file-commands.ts';
import type { PolicyStore } from './policy-store.ts';
import { starterPolicy } from './starter-policy.ts';

export function policyCommands(sources: RoleUses & { policy: PolicyStore }, hosts: Hosts) {
  const { policy } = sources;

  /** The edit on disk, if it is still the one whose diff was shown. */
  function editWith(hash: string): PolicyEdit {
    const { edit } = policy;
    if (edit?.hash !== hash)
      throw new Refusal('stale', 'policy.yaml has changed again. Look at the new diff.');
    return edit;
  }

  return {
    ...policyFileCommands(hosts),
    'policy.show'() {
      const { path, text, edit, warnings } = policy;
      return { path, text, edit, warnings, roles: summariseRoles(sources) };
    },
    'policy.starter': ({ timezone = Intl.DateTimeFormat().resolvedOptions().timeZone }) => ({
      text: starterPolicy(timezone),
    }),
    'policy.check'({ text }) {
      const loaded = policy.compile(text);
      return loaded.ok
        ? { problems: [], warnings: loaded.warnings }
        : { problems: loaded.problems, warnings: [] };
    },
    'policy.preview': ({ text }) => policy.preview(text),
    'policy.save': ({ text }) => policy.accept(text, { reason: 'Saved in the app.' }),
    'policy.acceptEdit': {
      describe({ hash }) {
        const { diff, text } = editWith(hash);
        return { title: 'Accept the edit of policy.yaml', diff, policyText: text };
      },
      run: ({ hash }) => policy.accept(editWith(hash).text, { reason: 'An edit on disk was accepted.' }),
    },
    'policy.discardEdit': () => policy.discardEdit(),
  } satisfies Handlers;
}
