import { Refusal } from '../../../engine/errors.ts';
import type { Policy } from '../../../engine/policy/policy.ts';
import type { PolicyEdit, PolicySource } from '../../protocol/policy.ts';
import type { Explanation } from '../../protocol/safeguards.ts';
import type { Lineage } from '../calls/lineage.ts';
import type { Handlers } from '../command.ts';
import type { GateExtensions } from '../ports.ts';
import { summariseRoles, type RoleUses } from '../status.ts';
import { explain } from './explain.ts';
import { policyFileCommands, requireFile } from './file-commands.ts';
import type { PolicyStore } from './policy-store.ts';
import { safeguardCommands } from './safeguard-commands.ts';
import { starterPolicy } from './starter-policy.ts';

export function policyCommands(
  sources: RoleUses & { policy: PolicyStore; lineage: Lineage },
  extensions: GateExtensions,
) {
  const { policy, badges, lineage } = sources;

  /** The edit on disk, if it is still the one whose diff was shown. */
  function editWith(hash: string): PolicyEdit {
    const { edit } = policy;
    if (edit?.hash !== hash)
      throw new Refusal('stale', 'policy.yaml has changed again. Look at the new diff.');
    return edit;
  }

  function policyToExplainBy(asked: {
    text?: string;
    policy?: PolicySource;
  }): [Explanation['policy'], Policy] {
    if (asked.policy) return ['file', requireFile(asked.policy, extensions.hosts)];
    if (asked.text !== undefined) return ['draft', policy.load(asked.text)];
    return policy.text === undefined
      ? ['starter', policy.load(starterPolicy())]
      : ['accepted', policy.current];
  }

  return {
    ...policyFileCommands(extensions),
    ...safeguardCommands(policy),
    async 'policy.show'() {
      await policy.prepareEdit();
      const { path, text, edit, warnings } = policy;
      return { path, text, edit, warnings, roles: summariseRoles(sources) };
    },
    'policy.starter': ({ timezone = Intl.DateTimeFormat().resolvedOptions().timeZone }) => ({
      text: starterPolicy(timezone),
    }),
    async 'policy.check'({ text }) {
      await policy.prepare(text);
      const loaded = policy.compile(text);
      return loaded.ok
        ? { problems: [], warnings: loaded.warnings }
        : { problems: loaded.problems, warnings: [] };
    },
    'policy.preview': ({ text }) => policy.preview(text),
    async 'policy.explain'(asked) {
      await policy.prepare(asked.text);
      const [name, used] = policyToExplainBy(asked);
      return { policy: name, ...explain(used, asked, { badges, lineage, extensions }) };
    },
    async 'policy.save'({ text, basedOn }) {
      await policy.prepare(text);
      if (basedOn !== undefined) policy.requireUnchanged(basedOn);
      policy.accept(text, { reason: 'Saved in the app.' });
    },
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
