// The change of policy that founding, or a move of the dial, would make.
import { join } from 'node:path';
import { specWarnings } from '../../../engine/company/warnings.ts';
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
import { textDiff } from '../../system/text-diff.ts';
import { companyInForce } from './in-force.ts';
import { nextPolicy, type WantedCompany } from './next-policy.ts';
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
}

export interface PolicyChange extends Omit<CompanyReview, 'preview'> {
  company: FoundedCompany;
  /** The policy in force when this was worked out, and the one to follow it. */
  before: string;
  after: string;
  policy: Policy;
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
}: ChangesOptions) {
  function prepare(target: WantedCompany): PolicyChange {
    const { specText, spec, setting } = target;
    const before = policy.text ?? '';
    const inForce = companyInForce(policy, records);
    const { company, text: after, edits, addsShellRules } = nextPolicy(target, policy, inForce);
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
      ...specWarnings(spec, setting, policy.syncedCatalog),
      ...moneyWarnings(loaded.policy),
    ];
    const fingerprint = sha256(canonicalJson([specText, setting, before, after])).slice(0, 32);
    return { company, before, after, policy: loaded.policy, edits, warnings, fingerprint };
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

  return { prepare, review, checkUnchanged, apply };
}

export type PolicyChanges = ReturnType<typeof policyChanges>;

export function requestFor(change: PolicyChange, title: string, lines: string[]): RequestText {
  return {
    title,
    // A card is withdrawn when its text changes, and the fingerprint covers what the other lines leave out.
    lines: [...lines, `Fingerprint ${change.fingerprint}`],
    diff: textDiff('policy.yaml', change.before, change.after),
    policyText: change.after,
    warnings: reviewWarnings(change),
  };
}
