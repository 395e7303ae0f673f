import type { Verb } from '../../engine/call.ts';
import { readSpec } from '../../engine/company/spec.ts';
import { Catalog } from '../../engine/policy/catalog.ts';
import { loadPolicy } from '../../engine/policy/load.ts';
import { policyChanges } from '../../main/features/company/change.ts';
import { companyFoundings } from '../../main/features/company/founding.ts';
import { companyRecords } from '../../main/features/company/records.ts';
import { hermesHost } from '../../main/hosts/hermes/host.ts';

export { templateText } from '../../main/features/company/library.ts';

/** The company feature's parts on a running service, so that a test can take a founding's steps apart. */
export function companyOf({ core }) {
  const [records, host] = [companyRecords(core.store), hermesHost(core).companies];
  const changes = policyChanges({ ...core, records, moneyWarnings: () => [] });
  return { records, changes, foundings: companyFoundings({ ...core, records, host }, changes) };
}

export const SHOP_VERBS: Record<string, Verb> = {
  'Gmail.WhoAmI': 'look',
  'Gmail.ListEmails': 'look',
  'Gmail.WriteDraftEmail': 'draft',
  'Gmail.SendEmail': 'ship',
  'Stripe.ListInvoices': 'look',
  'Stripe.CreateCustomer': 'draft',
  'Stripe.CreateRefund': 'ship',
  'GoogleSheets.CreateOrEditSpreadsheet': 'draft',
  'X.PostTweet': 'ship',
  'Reddit.CommentOnPost': 'draft',
  'GoogleSearch.Search': 'look',
  'GoogleNews.SearchNewsStories': 'look',
  'Slack.SendMessage': 'ship',
};
export const shopCatalog = new Catalog(SHOP_VERBS);

export function specFrom(text: string, catalog?: Catalog) {
  const reading = readSpec(text, catalog);
  if (!reading.ok) throw new Error(JSON.stringify(reading.problems));
  return reading.spec;
}

export function policyFrom(text: string, synced = shopCatalog) {
  const loaded = loadPolicy(text, { synced });
  if (!loaded.ok) throw new Error(JSON.stringify(loaded.problems));
  return loaded.policy;
}
