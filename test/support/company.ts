import type { Verb } from '../../engine/call.ts';
import { readSpec } from '../../engine/company/spec.ts';
import { Catalog } from '../../engine/policy/catalog.ts';
import { loadPolicy } from '../../engine/policy/load.ts';

export { templateText } from '../../main/features/company/templates.ts';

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
