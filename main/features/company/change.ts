// The change of policy that founding, or a move of the dial, would make.
import { join } from 'node:path';
import { setImmediate as yieldToCalls } from 'node:timers/promises';
import { MAIN_PROFILE } from '../../../engine/company/spec.ts';
import { Refusal } from '../../../engine/errors.ts';
import { sha256 } from '../../../engine/hashes.ts';
import { canonicalJson } from '../../../engine/json.ts';
import type { Policy } from '../../../engine/policy/policy.ts';
import type { Badges } from '../../gate/badges.ts';
import type { RequestText } from '../../gate/command.ts';
import type { Events } from '../../gate/events.ts';
import type { PolicyStore } from '../../gate/policy/policy-store.ts';
import type { CompanyReview } from '../../protocol/company.ts';
import { reviewWarnings } from '../../protocol/wording/hand-edits.ts';
import type { Clock } from '../../system/clock.ts';
import { replaceFile } from '../../system/files.ts';
import { inWorker } from '../../system/in-worker.ts';
import { companyInForce } from './in-force.ts';
import { nextPolicy, type NextPolicy, type nextPolicyToSend, type WantedCompany } from './next-policy.ts';
import type { CompanyRecords, FoundedCompany } from './records.ts';

export interface ChangesOptions {
  /** The data folder. */
  home: string;
  clock: Clock;
  events: Events;
  badges: Badges;
  policy: PolicyStore;
  records: CompanyRecords;
  /** Sentences about the tools that this policy lets move money with no limit counting it. */
  moneyWarnings: (policy: Policy) => string[];
  /** Does the long part of `moneyWarnings` ahead. */
  prepareMoneyWarnings: (policy: Policy) => Promise<void>;
}

export interface PolicyChange extends Omit<CompanyReview, 'preview'> {
  company: FoundedCompany;
  /** The policy in force when this was worked out, and the one to follow it. */
  before: string;
  after: string;
  policy: Policy;
  diff(): string;
}

function shellWarning(badges: Badges, next: Policy): string {
  const roleless = badges.list().flatMap(({ profile }) => (next.roleOf(profile) ? [] : profile));
  const named = roleless.length > 0 ? `: ${roleless.join(', ')}` : '';
  return `The shell had no rules, so it gets the starter policy's, and the safeguards say which commands are ships. A profile with no role is denied the shell${named}.`;
}

export function policyChanges({
  home,
  clock,
  events,
  badges,
  policy,
  records,
  moneyWarnings,
  prepareMoneyWarnings,
}: ChangesOptions) {
  /** What `prepareAhead` last worked out. `inForce` stands for the policy, the catalog and the toolkits alike. */
  let ahead: { question: string; inForce: Policy; next: NextPolicy } | undefined;

  function questionFor(target: WantedCompany) {
    const mainRole = policy.current.roleOf(MAIN_PROFILE)?.name;
    const present = { text: policy.text ?? '', mainRole, facts: policy.draftFacts };
    const company = companyInForce(policy, records);
    const question = JSON.stringify([target, company]);
    const known = ahead?.question === question && ahead.inForce === policy.current ? ahead.next : undefined;
    return { given: [target, present, company] as const, question, known };
  }

  /** Does the long part of `prepare` on another thread, so that no call waits for it. */
  async function prepareAhead(target: WantedCompany): Promise<void> {
    await policy.prepare();
    const [inForce, { given, question, known }] = [policy.current, questionFor(target)];
    const verbs = policy.syncedCatalog?.verbs;
    const next = known ?? (await inWorker<typeof nextPolicyToSend>('nextPolicyToSend', ...given, verbs));
    ahead = { question, inForce, next };
    await policy.prepare(next.text);
    await yieldToCalls();
    const loaded = policy.compile(next.text);
    await yieldToCalls();
    if (loaded.ok) await prepareMoneyWarnings(loaded.policy);
  }

  function prepare(target: WantedCompany): PolicyChange {
    const { specText, setting } = target;
    const before = policy.text ?? '';
    const { given, known } = questionFor(target);
    const {
      company,
      text: after,
      edits,
      addsShellRules,
      specWarnings,
    } = known ?? nextPolicy(...given, policy.syncedCatalog);
    const loaded = policy.compile(after);
    if (!loaded.ok) {
      const causes = loaded.problems.map(({ message }) => message).join(' ');
      throw new Refusal(
        'invalid_policy',
        `An edit of yours does not fit the new policy: ${causes} Change it on the Policy screen first.`,
      );
    }
    const warnings = [
      ...(addsShellRules ? [shellWarning(badges, loaded.policy)] : []),
      ...specWarnings,
      ...moneyWarnings(loaded.policy),
    ];
    const fingerprint = sha256(canonicalJson([specText, setting, before, after])).slice(0, 32);
    const diff = (): string => policy.diffTo(after);
    return { company, before, after, policy: loaded.policy, diff, edits, warnings, fingerprint };
  }

  async function review({ after, edits, warnings, fingerprint }: PolicyChange): Promise<CompanyReview> {
    return { edits, warnings, fingerprint, preview: await policy.preview(after) };
  }

  /** `reviewed` is the fingerprint of what the founder was shown. */
  function checkUnchanged(change: PolicyChange, reviewed = change.fingerprint): void {
    if (policy.edit)
      throw new Refusal(
        'pending_edit',
        'policy.yaml has an edit that is not accepted yet. Accept or discard it on the Policy screen first.',
      );
    if (reviewed !== change.fingerprint || change.before !== (policy.text ?? ''))
      throw new Refusal(
        'stale',
        'The spec, the catalog or the policy has changed since this was shown. Look at it again.',
      );
  }

  function apply(change: PolicyChange, reviewed?: string): void {
    checkUnchanged(change, reviewed);
    const { before, after, company } = change;
    const earlier = records.founded.get();
    if (before !== after) {
      // A policy that the founder wrote or edited cannot be generated again, so a copy is kept.
      if (before && before !== earlier?.generated) {
        const stamp = new Date(clock.now()).toISOString().replaceAll(':', '');
        replaceFile(join(home, 'replaced-policies', `${stamp}.yaml`), before);
      }
      policy.accept(after, { reason: `The company ${company.slug} is at ${company.setting}.` });
    }
    if (earlier) records.earlier.set(`${earlier.slug}/${earlier.setting}`, earlier);
    records.founded.set(company);
    events.changed('company');
  }

  return { prepareAhead, prepare, review, checkUnchanged, apply };
}

export type PolicyChanges = ReturnType<typeof policyChanges>;

export function requestFor(change: PolicyChange, title: string, lines: string[]): RequestText {
  return {
    title,
    // A card is withdrawn when its text changes, and the fingerprint covers what the other lines leave out.
    lines: [...lines, `Fingerprint ${change.fingerprint}`],
    diff: change.diff(),
    policyText: change.after,
    warnings: reviewWarnings(change),
  };
}
