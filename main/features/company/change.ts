// The change of policy that founding, or a move of the dial, would make.
import { join } from 'node:path';
import { editWarnings, type HandEdit } from '../../../engine/company/hand-edits.ts';
import type { DialSetting } from '../../../engine/company/dial.ts';
import type { Spec } from '../../../engine/company/spec.ts';
import { specWarnings } from '../../../engine/company/warnings.ts';
import { Refusal } from '../../../engine/errors.ts';
import { canonicalJson, sha256 } from '../../../engine/json.ts';
import type { Policy } from '../../../engine/policy/policy.ts';
import { arcadeOf } from '../arcade/access.ts';
import { moneyWarnings, uncountedMoneyTools } from '../arcade/warnings.ts';
import { replaceFile } from '../../system/files.ts';
import type { RequestText } from '../../gate/command.ts';
import type { Core } from '../../gate/core.ts';
import type { Review } from '../../protocol/company.ts';
import { textDiff } from '../../system/text-diff.ts';
import { nextPolicy } from './next-policy.ts';
import { earlierCompanies, foundedCompany, type FoundedCompany } from './records.ts';

export interface Change {
  company: FoundedCompany;
  /** The policy in force when this was worked out, and the one to follow it. */
  before: string;
  after: string;
  policy: Policy;
  edits: HandEdit[];
  warnings: string[];
  /** Differs if the spec, the setting or either policy does. */
  fingerprint: string;
}

function shellWarning({ badges }: Core, next: Policy): string {
  const roleless = badges
    .list()
    .map(({ profile }) => profile)
    .filter((profile) => !next.roleOf(profile));
  const named = roleless.length > 0 ? `: ${roleless.join(', ')}` : '';
  return `The shell had no rules, so it gets the starter policy's: commands such as git push and npm publish are ships. A profile with no role is denied the shell${named}.`;
}

export function prepareChange(core: Core, specText: string, spec: Spec, setting: DialSetting): Change {
  const synced = core.policy.syncedCatalog;
  const before = core.policy.text ?? '';
  const { company, text: after, edits, gatesShell } = nextPolicy(core, specText, spec, setting);
  const loaded = core.policy.compile(after);
  if (!loaded.ok) {
    const causes = loaded.problems.map(({ message }) => message).join(' ');
    throw new Refusal(
      'invalid_policy',
      `An edit of yours does not fit the new policy: ${causes} Change it on the Policy screen first.`,
    );
  }
  return {
    policy: loaded.policy,
    company,
    before,
    after,
    edits,
    warnings: [
      ...(gatesShell ? [shellWarning(core, loaded.policy)] : []),
      ...specWarnings(spec, setting, synced),
      ...moneyWarnings(uncountedMoneyTools(loaded.policy, arcadeOf(core).catalog)),
    ],
    fingerprint: sha256(canonicalJson([specText, setting, before, after])).slice(0, 32),
  };
}

/** `reviewed` is the fingerprint of what the founder was shown. */
export function checkUnchanged(core: Core, change: Change, reviewed = change.fingerprint): void {
  if (core.policy.edit)
    throw new Refusal(
      'pending_edit',
      'policy.yaml has an edit that is not accepted yet. Accept or discard it on the Policy screen first.',
    );
  if (reviewed !== change.fingerprint || change.before !== (core.policy.text ?? ''))
    throw new Refusal(
      'stale',
      'The spec, the catalog or the policy has changed since this was shown. Look at it again.',
    );
}

export function applyChange(core: Core, change: Change, reviewed?: string): void {
  checkUnchanged(core, change, reviewed);
  const { before, after, company } = change;
  const record = foundedCompany(core);
  const earlier = record.get();
  if (before !== after) {
    if (before && before !== earlier?.generated) {
      const stamp = new Date(core.clock.now()).toISOString().replaceAll(':', '');
      replaceFile(join(core.home, 'replaced-policies', `${stamp}.yaml`), before);
    }
    core.policy.accept(after, { reason: `The company ${company.slug} is at ${company.setting}.` });
  }
  if (earlier) earlierCompanies(core).set(`${earlier.slug}/${earlier.setting}`, earlier);
  record.set(company);
  core.events.changed('company');
}

/** The diff, and its effect on recent calls. */
export async function reviewOf(core: Core, { after, edits, warnings, fingerprint }: Change): Promise<Review> {
  return { edits, warnings, fingerprint, preview: await core.policy.preview(after) };
}

export function requestFor(change: Change, title: string, lines: string[]): RequestText {
  return {
    title,
    // A card is withdrawn when its text changes, and the fingerprint covers what the other lines leave out.
    lines: [...lines, `Fingerprint ${change.fingerprint}`],
    diff: textDiff('policy.yaml', change.before, change.after),
    policyText: change.after,
    warnings: [...editWarnings(change.edits), ...change.warnings],
  };
}
