// Companies: founding one from a spec, and moving its dial.
import { setImmediate as yieldToCalls } from 'node:timers/promises';
import { DIAL_SETTINGS, DIAL_SUMMARIES, type DialSetting } from '../../../engine/company/dial.ts';
import { generatePolicy } from '../../../engine/company/generate.ts';
import { parsePolicyData } from '../../../engine/policy/policy-text.ts';
import { Refusal } from '../../../engine/errors.ts';
import { Catalog } from '../../../engine/policy/catalog.ts';
import { loadPolicy } from '../../../engine/policy/load.ts';
import type { Handlers } from '../../gate/command.ts';
import type { Receipts } from '../../gate/receipts/receipts.ts';
import type { Store } from '../../gate/store/store.ts';
import { askingProfile, type Caller } from '../../protocol/caller.ts';
import { CURRENT } from '../../protocol/company.ts';
import { policyChanges, requestFor, type ChangesOptions, type PolicyChange } from './change.ts';
import { draftTool, type DraftsOptions } from './draft-tool.ts';
import { companyFoundings, foundingRequest, type FoundingsOptions } from './founding.ts';
import { companyInForce, specOf } from './in-force.ts';
import { listOffers, requireSpec, specTextOf, templateText } from './library.ts';
import type { WantedCompany } from './next-policy.ts';
import { companyRecords } from './records.ts';
import { viewOf } from './view.ts';

type CompanyOptions = Omit<ChangesOptions & FoundingsOptions & DraftsOptions, 'records'> & {
  store: Store;
  receipts: Receipts;
};

const NO_DIAL = 'No company is founded, so there is no dial. See `templates` and `found`.';

export function companyFeature(given: CompanyOptions) {
  const { host, spellings, policy, requests, receipts, events } = given;
  const records = companyRecords(given.store);
  const changes = policyChanges({ ...given, records });
  const foundings = companyFoundings({ ...given, records }, changes);

  function textOf({ source, spec }: { source: string; spec?: string }, caller: Caller): string {
    const asker = askingProfile(caller);
    if (spec === undefined)
      return specTextOf(records, source, asker, companyInForce(policy, records) ?? records.founded.get());
    if (asker === undefined) return spec;
    throw new Refusal('invalid_input', 'An agent can ask only for a template or a saved draft.');
  }

  function companyAt(setting: DialSetting): WantedCompany {
    const company = companyInForce(policy, records);
    if (!company) throw new Refusal('no_company', NO_DIAL);
    return { specText: company.spec, spec: specOf(company, policy.syncedCatalog), setting };
  }

  const moveTo = (setting: DialSetting): PolicyChange => changes.prepare(companyAt(setting));

  async function foundingOf(spec: string, setting?: DialSetting) {
    const target = foundings.targetOf(spec, setting);
    await yieldToCalls();
    await changes.prepareAhead(target);
    return foundings.prepare(target);
  }

  const commands = {
    'company.status'(_, caller) {
      const isAgent = askingProfile(caller) !== undefined;
      const company = companyInForce(policy, records);
      return {
        company: company && {
          ...viewOf(specOf(company, policy.syncedCatalog), company.setting, policy.current, host),
          ...(isAgent && { roles: [], tasks: [], next: [] }),
          source: CURRENT,
        },
        attempt: isAgent ? undefined : foundings.progress(),
        settings: DIAL_SETTINGS.map((each) => ({ setting: each, summary: DIAL_SUMMARIES[each] })),
      };
    },
    'company.templates': (_, caller) => listOffers(records, askingProfile(caller)),
    'company.spec': (input, caller) => ({ text: textOf(input, caller) }),
    'company.check': ({ name, text }) => void requireSpec(text, undefined, { file: name, hosts: spellings }),
    'company.policy'({ spec: source, setting: chosen, catalog: catalogText }) {
      const catalog = catalogText === undefined ? undefined : Catalog.parse(catalogText);
      const file = typeof source === 'string' ? { name: source, text: templateText(source) } : source;
      const spec = requireSpec(file.text, catalog, { file: file.name, hosts: spellings });
      const setting = chosen ?? spec.setting;
      if (setting === 'strict' && !catalog)
        throw new Refusal(
          'no_catalog',
          'The strict setting pins each tool by name. Give the tools with --catalog FILE.',
        );
      const text = generatePolicy(spec, setting, catalog);
      const loaded = loadPolicy(text, { synced: catalog, accepted: true, hosts: spellings });
      const warnings = loaded.ok && !loaded.sound ? loaded.warnings : [];
      return { text, data: parsePolicyData(text), warnings };
    },
    async 'company.plan'(input, caller) {
      const spec = textOf(input, caller);
      try {
        const { change, steps, ...rest } = await foundingOf(spec, input.setting);
        const review = await changes.review(change);
        return { spec, plan: { ...rest, ...review, steps: steps.map(({ title }) => title) } };
      } catch (error) {
        if (error instanceof Refusal) return { spec, problem: error.message };
        throw error;
      }
    },
    'company.found': {
      prepare: (input, caller) =>
        changes.prepareAhead(foundings.targetOf(textOf(input, caller), input.setting)),
      describe(input, caller) {
        const founding = foundings.prepare(foundings.targetOf(textOf(input, caller), input.setting));
        foundings.checkReady(founding, input.reviewed);
        return foundingRequest(founding);
      },
      async run(input, caller) {
        const founding = await foundingOf(textOf(input, caller), input.setting);
        await foundings.run(founding, input.reviewed);
        return founding.company;
      },
    },
    async 'company.preview'({ setting }) {
      await changes.prepareAhead(companyAt(setting));
      return changes.review(moveTo(setting));
    },
    'company.mode': {
      prepare: ({ setting }) => changes.prepareAhead(companyAt(setting)),
      describe({ setting, reviewed }) {
        const change = moveTo(setting);
        changes.checkUnchanged(change, reviewed);
        if (change.before === change.after) return undefined;
        return requestFor(change, `Move the dial to ${setting}`, [DIAL_SUMMARIES[setting]]);
      },
      async run({ setting, reviewed }) {
        await changes.prepareAhead(companyAt(setting));
        const change = moveTo(setting);
        changes.apply(change, reviewed);
        const changed = change.before !== change.after;
        if (changed) receipts.record('mode', { decision: setting });
        return { setting, changed };
      },
    },
    'company.discardDraft'({ source }) {
      records.drafts.delete(source);
      requests.dropStale();
      events.changed('company');
    },
    'company.dismissAttempt'() {
      records.attempt.clear();
      events.changed('company');
    },
  } satisfies Handlers;

  return { commands, toolSources: [draftTool({ ...given, records })] };
}
