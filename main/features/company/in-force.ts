// Which company and setting the policy in force belongs to.
import { generatePolicy } from '../../../engine/company/generate.ts';
import { carryHandEdits } from '../../../engine/company/hand-edits.ts';
import { withInheritance } from '../../../engine/company/inherit.ts';
import { DIAL_SETTINGS, type DialSetting } from '../../../engine/company/dial.ts';
import { readSpec, type Spec } from '../../../engine/company/spec.ts';
import type { Core } from '../../gate/core.ts';
import { requireSpec } from './library.ts';
import { earlierCompanies, foundedCompany, type FoundedCompany } from './records.ts';

/** An app that has since left the catalog must not jam the dial. */
export function specOf(core: Core, { spec, naming = 'dropped' }: FoundedCompany): Spec {
  const options = { accepted: true, naming };
  const reading = readSpec(spec, core.policy.syncedCatalog, options);
  return reading.ok ? reading.spec : requireSpec(spec, undefined, options);
}

/** The company as it would be at `setting`, or undefined if that cannot be told. */
function companyAt(core: Core, company: FoundedCompany, setting: DialSetting): FoundedCompany | undefined {
  const earlier = earlierCompanies(core).get(`${company.slug}/${setting}`);
  if (earlier?.spec === company.spec) return earlier;
  const catalog = core.policy.syncedCatalog;
  if (setting === 'strict' && !catalog) return undefined;
  const generated = generatePolicy(specOf(core, company), setting, catalog);
  const { inheritance } = company;
  return {
    ...company,
    setting,
    generated: inheritance ? withInheritance(generated, inheritance) : generated,
  };
}

/**
 * The founder can save any policy, an earlier one of this company or of another included, so the policy decides and not
 * the last move of the dial. Undefined if it is not the policy of a company that was founded here.
 */
export function companyInForce(core: Core): FoundedCompany | undefined {
  const { company: label, principal_prefix: slug } = core.policy.current.file;
  const latest = foundedCompany(core).get();
  if (!label || !latest) return undefined;
  const setting = DIAL_SETTINGS.find((each) => each === label.setting) ?? latest.setting;
  if (slug !== latest.slug) {
    const another = earlierCompanies(core).get(`${slug}/${setting}`);
    if (another || label.name !== specOf(core, latest).name) return another;
  }
  const labelled = setting === latest.setting ? undefined : companyAt(core, latest, setting);
  if (!labelled) return latest;
  // Changing only the word in the file moves nothing, so the setting that explains more of the policy wins.
  const editsSince = ({ generated }: FoundedCompany): number =>
    carryHandEdits({ base: generated, edited: core.policy.text ?? '', next: generated }).edits.length;
  return editsSince(labelled) <= editsSince(latest) ? labelled : latest;
}
