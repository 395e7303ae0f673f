// Which company and setting the policy in force belongs to.
import { DIAL_SETTINGS, type DialSetting } from '../../../engine/company/dial.ts';
import { generatePolicy } from '../../../engine/company/generate.ts';
import { carryHandEdits } from '../../../engine/company/hand-edits.ts';
import { withInheritance } from '../../../engine/company/inherit.ts';
import { readSpec, type Spec } from '../../../engine/company/spec.ts';
import type { Catalog } from '../../../engine/policy/catalog.ts';
import { parsePolicyData, renderPolicy } from '../../../engine/policy/policy-text.ts';
import type { PolicyStore } from '../../gate/policy/policy-store.ts';
import { requireSpec } from './library.ts';
import type { CompanyRecords, FoundedCompany } from './records.ts';

/** It is read without the catalog if need be, so that the dial still moves after an app has left the catalog. */
export function specOf({ spec, naming = 'dropped' }: FoundedCompany, catalog: Catalog | undefined): Spec {
  const options = { accepted: true, naming };
  const reading = readSpec(spec, catalog, options);
  return reading.ok ? reading.spec : requireSpec(spec, undefined, options);
}

/** The company as it would be at `setting`, or undefined if that cannot be told. */
function companyAt(company: FoundedCompany, setting: DialSetting, catalog?: Catalog) {
  if (setting === 'strict' && !catalog) return undefined;
  const data = parsePolicyData(generatePolicy(specOf(company, catalog), setting, catalog));
  // A company that was founded without safeguards has not had them taken out by hand.
  if (!parsePolicyData(company.generated).safeguards) delete data.safeguards;
  const fromSpec = renderPolicy(data);
  const generated = company.inheritance ? withInheritance(fromSpec, company.inheritance) : fromSpec;
  return { ...company, setting, generated };
}

/**
 * Undefined unless the policy in force is that of a company that was founded here. The last move of the dial does not
 * tell, because the founder can save any policy, such as an earlier one of this company or of another.
 */
export function companyInForce(policy: PolicyStore, records: CompanyRecords): FoundedCompany | undefined {
  const { company: label, principal_prefix: slug } = policy.current.file;
  const latest = records.founded.get();
  if (!label || !latest) return undefined;
  const setting = DIAL_SETTINGS.find((each) => each === label.setting) ?? latest.setting;
  if (slug !== latest.slug) {
    const another = records.earlier.get(`${slug}/${setting}`);
    if (another || label.name !== specOf(latest, policy.syncedCatalog).name) return another;
  }
  if (setting === latest.setting) return latest;
  const earlier = records.earlier.get(`${latest.slug}/${setting}`);
  const labelled = earlier?.spec === latest.spec ? earlier : companyAt(latest, setting, policy.syncedCatalog);
  if (!labelled) return latest;
  // The founder may have edited only the setting's name in the file, so the setting that needs fewer edits wins.
  const editsSince = ({ generated }: FoundedCompany): number =>
    carryHandEdits({ base: generated, edited: policy.text ?? '', next: generated }).edits.length;
  return editsSince(labelled) <= editsSince(latest) ? labelled : latest;
}
