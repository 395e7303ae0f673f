// Shows and changes the safeguards and effect rules of a policy, for those who write no YAML.
import { Refusal } from '../../../engine/errors.ts';
import { withChanges } from '../../../engine/policy/safeguard-changes.ts';
import { SAFEGUARD_WORDS, SAFEGUARDS } from '../../../engine/safeguards/kinds.ts';
import { textDiff } from '../../system/text-diff.ts';
import type { Handlers } from '../command.ts';
import type { PolicyStore } from './policy-store.ts';
import { safeguardsView } from './safeguards-view.ts';

export function safeguardCommands(policy: PolicyStore) {
  function acceptedText(): string {
    if (policy.text === undefined)
      throw new Refusal('no_policy', 'There is no policy yet. Finish Setup first.');
    return policy.text;
  }

  function upgradedText(dropGlobs: boolean): string {
    policy.requireUnchanged();
    return withChanges(acceptedText(), [{ kind: 'upgrade', dropGlobs }]);
  }

  return {
    async 'safeguards.show'({ text }) {
      await policy.prepare(text);
      return safeguardsView(text === undefined ? policy.current : policy.load(text));
    },
    'safeguards.edit'({ text: draft, changes }) {
      if (draft !== undefined) policy.load(draft);
      const text = withChanges(draft ?? acceptedText(), changes);
      const loaded = policy.compile(text);
      if (loaded.ok) return { text, basedOn: policy.revision, view: safeguardsView(loaded.policy) };
      // The founder has filled in a form, so a line number would mean nothing to them.
      const causes = loaded.problems.flatMap(({ message, suggestion }) => [message, suggestion ?? []].flat());
      throw new Refusal('invalid_policy', causes.join(' '));
    },
    'safeguards.upgrade': {
      describe({ dropGlobs }) {
        const text = upgradedText(dropGlobs);
        if (text === policy.text) return undefined;
        const diff = textDiff('policy.yaml', acceptedText(), text);
        const { everyone, hasOldGlobs } = safeguardsView(policy.current);
        const lines = [
          ...SAFEGUARDS.filter((kind) => !everyone.own[kind]).map(
            (kind) => `${SAFEGUARD_WORDS[kind].title}: set to card.`,
          ),
          ...(dropGlobs && hasOldGlobs ? ['The rule shell-publishes, which matches text, is removed.'] : []),
        ];
        return { title: 'Upgrade the policy to safeguards', lines, diff, policyText: text };
      },
      run({ dropGlobs }) {
        const text = upgradedText(dropGlobs);
        const changed = text !== policy.text;
        if (changed) policy.accept(text, { reason: 'Upgraded to safeguards.' });
        return { changed, view: safeguardsView(policy.current) };
      },
    },
  } satisfies Handlers;
}
