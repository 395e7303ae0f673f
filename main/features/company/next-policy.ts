// The text of a company's next policy: what its spec generates, what it inherited, and the founder's hand edits.
import type { DialSetting } from '../../../engine/company/dial.ts';
import { generatePolicy } from '../../../engine/company/generate.ts';
import { carryHandEdits, type HandEdit } from '../../../engine/company/hand-edits.ts';
import {
  grantsOfRole,
  orphanedTripwires,
  takeOver,
  withInheritance,
  type Inheritance,
} from '../../../engine/company/inherit.ts';
import type { Spec } from '../../../engine/company/spec.ts';
import { specWarnings } from '../../../engine/company/warnings.ts';
import type { JsonObject } from '../../../engine/json.ts';
import { Catalog } from '../../../engine/policy/catalog.ts';
import type { Policy } from '../../../engine/policy/policy.ts';
import { checkPolicy, type CheckFacts } from '../../gate/policy/policy-check.ts';
import { starterPolicy } from '../../gate/policy/starter-policy.ts';
import type { FoundedCompany } from './records.ts';

const STARTER_ROLE = 'assistant';

export type WantedCompany = { specText: string; spec: Spec; setting: DialSetting };

/** The policy in force, as plain data. */
export interface PresentPolicy {
  text: string;
  /** The role of the founder's main profile. */
  mainRole?: string;
  facts: CheckFacts;
}

export interface NextPolicy {
  company: FoundedCompany;
  text: string;
  edits: HandEdit[];
  /** The shell had no rules, and gets the starter policy's. */
  addsShellRules: boolean;
  specWarnings: string[];
}

function isShellFree(policy: Policy): boolean {
  const isNamed = policy.rulesNaming('terminal').some(({ toolkit }) => toolkit);
  return !isNamed && (policy.file.unlisted_host_tools ?? 'allow') === 'allow';
}

/** Without a rule for the shell, a profile with no role could use it, and no role's grants would cover it. */
function withShellRules(inheritance: Inheritance): Inheritance {
  const starter = starterPolicy();
  const shell = takeOver(starter, '', grantsOfRole(starter, STARTER_ROLE)).inheritance;
  const { rules, grants } = inheritance;
  return { ...inheritance, rules: [...rules, ...shell.rules], grants: [...grants, ...shell.grants] };
}

const mainGrants = ({ text, mainRole }: PresentPolicy): JsonObject[] => grantsOfRole(text, mainRole);

/** Where the record does not say what the company inherited, that is read back from the policy in force. */
function withRecordedInheritance(
  policy: PresentPolicy,
  company: FoundedCompany,
): FoundedCompany & { inheritance: Inheritance } {
  if (company.inheritance) return { ...company, inheritance: company.inheritance };
  const byName = mainGrants(policy).filter(({ toolkit }) => toolkit !== '*');
  const { inheritance } = takeOver(policy.text, company.generated, byName);
  return { ...company, inheritance, generated: withInheritance(company.generated, inheritance) };
}

export function nextPolicy(
  target: WantedCompany,
  policy: PresentPolicy,
  inForce?: FoundedCompany,
  catalog?: Catalog,
): NextPolicy {
  const { specText, spec, setting } = target;
  const before = policy.text;
  const fromSpec = generatePolicy(spec, setting, catalog);
  const founded = inForce?.slug === spec.slug ? withRecordedInheritance(policy, inForce) : undefined;
  const taken = founded
    ? { inheritance: founded.inheritance, report: orphanedTripwires(fromSpec, founded.inheritance.tripwires) }
    : takeOver(before, fromSpec, mainGrants(policy), policy.mainRole);

  function build(inheritance: Inheritance): Omit<NextPolicy, 'addsShellRules' | 'specWarnings'> {
    const generated = withInheritance(fromSpec, inheritance);
    const company = { spec: specText, slug: spec.slug, naming: spec.naming, setting, generated, inheritance };
    if (!founded) return { company, text: generated, edits: taken.report };

    // A change of the spec overrides a hand edit and a move of the dial does not, so each is merged by itself.
    const canRespecify = specText !== founded.spec && (catalog || founded.setting !== 'strict');
    const respecified = canRespecify
      ? withInheritance(generatePolicy(spec, founded.setting, catalog), inheritance)
      : founded.generated;
    const ofSpec = { base: founded.generated, edited: before, next: respecified };
    const first = carryHandEdits(ofSpec, { specWins: true });
    const second = carryHandEdits({ base: respecified, edited: first.text, next: generated });
    const lost = first.edits.filter(({ fate }) => fate === 'lost');
    return { company, text: second.text, edits: [...taken.report, ...lost, ...second.edits] };
  }

  const plain = build(taken.inheritance);
  // If an earlier founding added the shell's rules and they are gone, the founder removed them on purpose.
  const wasOffered = founded !== undefined && inForce?.inheritance !== undefined;
  const loaded = wasOffered ? undefined : checkPolicy(plain.text, policy.facts, catalog);
  const addsShellRules = loaded?.ok === true && isShellFree(loaded.policy);
  const next = addsShellRules ? build(withShellRules(taken.inheritance)) : plain;
  return { ...next, addsShellRules, specWarnings: [...specWarnings(spec, setting, catalog)] };
}

/** For another thread, which is sent the catalog's verbs. */
export const nextPolicyToSend = (
  target: WantedCompany,
  policy: PresentPolicy,
  inForce?: FoundedCompany,
  verbs?: Catalog['verbs'],
): NextPolicy => nextPolicy(target, policy, inForce, verbs && new Catalog(verbs));
