// A card's "always allow this here" and "never": the rules that they add, and adding them with the answer.
import { decide } from '../../../engine/decide.ts';
import { messageOf, Refusal } from '../../../engine/errors.ts';
import { sha256 } from '../../../engine/hashes.ts';
import { lastingRules } from '../../../engine/policy/lasting-rules.ts';
import { describeRule } from '../../../engine/policy/rule-sentences.ts';
import { withChanges } from '../../../engine/policy/safeguard-changes.ts';
import { maskFor } from '../../../engine/safeguards/mask.ts';
import { plural } from '../../../engine/text/visible.ts';
import type { LastingAnswer } from '../../protocol/safeguards.ts';
import type { OpenCall } from '../calls/open-calls.ts';
import type { Cards } from '../cards/cards.ts';
import { answeringDevice } from '../cards/commands.ts';
import type { Handlers } from '../command.ts';
import type { Grants } from '../grants/grants.ts';
import type { GateExtensions } from '../ports.ts';
import type { PolicyStore } from './policy-store.ts';

interface LastingAnswerUses {
  policy: PolicyStore;
  cards: Cards;
  grants: Grants;
  stops: { catchUp(): void };
}

type Choice = 'always' | 'never';

/** `text` is the policy with the rules added. */
type Draft = LastingAnswer & { text: string };

/** More would not be read before they are saved. */
const MOST_RULES = 8;

const WHY_NOT = {
  noConcern: 'No safeguard or effect rule asks about this call.',
  inexact: 'No rule can name exactly what this call does.',
  tooMany: 'This call does too many things to settle them all at once.',
  otherReason: 'This call needs a card for another reason too, which no such rule would lift.',
  editOnDisk: 'policy.yaml has an edit that is not in force. Accept or discard it first.',
};

export function lastingAnswerCommands(uses: LastingAnswerUses, { machines }: GateExtensions) {
  const { policy, cards, grants, stops } = uses;

  function notes(): string[] {
    const { length } = grants.list();
    return length > 0
      ? [`Like any change of the policy, this ends ${plural(length, 'standing grant')}.`]
      : [];
  }

  /** Gives the reason instead, where no rule would give this answer. */
  function draft(open: OpenCall | undefined, choice: Choice): Draft | string {
    const concerns = open?.verdict.ruling.concerns;
    if (!open?.report || !concerns) return WHY_NOT.noConcern;
    const { call, report, verdict, via } = open;
    if (choice === 'always' && verdict.kind === 'ask' && verdict.needsOwnCard) return WHY_NOT.otherReason;
    if (policy.edit) return WHY_NOT.editOnDisk;

    const { disk } = machines.of(open.badge);
    const context = { disk, project: report.project, role: open.role, mask: maskFor(call.input) };
    const rules = lastingRules(concerns, choice === 'always' ? 'allow' : 'deny', context);
    if (!rules) return WHY_NOT.inexact;
    if (rules.length > MOST_RULES) return WHY_NOT.tooMany;
    const changes = rules.toReversed().map((placed) => ({ kind: 'add-rule', ...placed }) as const);
    const text = withChanges(policy.text ?? '', changes);
    const loaded = policy.compile(text);
    if (!loaded.ok) return WHY_NOT.inexact;

    const role = open.role && loaded.policy.roles.get(open.role.name);
    const { kind, ruling } = decide(call, { report, disk }, { policy: loaded.policy, role, via });
    if (kind !== (choice === 'always' ? 'allow' : 'deny'))
      return ruling.concerns ? WHY_NOT.inexact : WHY_NOT.otherReason;
    const described = rules.map(({ rule, role }) => ({ sentence: describeRule(rule), role }));
    return { rules: described, notes: notes(), token: sha256(text), text };
  }

  function requireDraft(cardId: string, choice: Choice): Draft {
    const drafted = draft(cards.get(cardId).open, choice);
    if (typeof drafted === 'string') throw new Refusal('cannot_widen', drafted);
    return drafted;
  }

  return {
    'cards.lastingAnswers'({ id }) {
      const { open } = cards.get(id);
      if (!open?.verdict.ruling.concerns) return {};
      const [always, never] = [draft(open, 'always'), draft(open, 'never')];
      const offer = (drafted: Draft | string): LastingAnswer | undefined =>
        typeof drafted === 'string'
          ? undefined
          : { rules: drafted.rules, notes: drafted.notes, token: drafted.token };
      const whyNotAlways = typeof always === 'string' ? always : undefined;
      return { always: offer(always), never: offer(never), whyNotAlways };
    },
    'cards.previewLasting': ({ id, choice }) => policy.preview(requireDraft(id, choice).text),
    async 'cards.answerLasting'({ id, choice, token, note, surface }, caller) {
      const device = answeringDevice(caller, surface);
      stops.catchUp();
      const { text, rules, token: current } = requireDraft(id, choice);
      if (token !== current)
        throw new Refusal(
          'stale',
          'The policy has changed meanwhile, so nothing was done. Look at the rule again.',
        );
      const { revision } = policy;
      // The card goes first. It is settled only once, and an approval that comes too late must leave no rule behind.
      await cards.answer(id, { approve: choice === 'always', surface, note, ...device });
      try {
        policy.requireUnchanged(revision);
        policy.accept(text, {
          reason: `Added from a card: ${rules.map(({ sentence }) => sentence).join('; ')}`,
        });
      } catch (error) {
        throw new Refusal(
          'not_saved',
          `The card is answered, but its rule was not saved: ${messageOf(error)}`,
        );
      }
    },
  } satisfies Handlers;
}
