// `arcade_draft_company`: an agent may write a spec down. Only the founder can start it.
import { stringify } from 'yaml';
import { readSpec } from '../../../engine/company/spec.ts';
import { specWarnings } from '../../../engine/company/warnings.ts';
import { isObject, parseObject, type Json } from '../../../engine/json.ts';
import type { HostSpelling } from '../../../engine/policy/host-tools.ts';
import { MASK, redactText } from '../../../engine/text/redact.ts';
import { clip } from '../../../engine/text/visible.ts';
import type { ToolListing } from '../../../engine/tools/tool.ts';
import type { Requests } from '../../gate/cards/requests.ts';
import type { Events } from '../../gate/events.ts';
import type { PolicyStore } from '../../gate/policy/policy-store.ts';
import type { RunResult, ToolSource } from '../../gate/ports.ts';
import { TEMPLATES } from '../../protocol/company.ts';
import type { Clock } from '../../system/clock.ts';
import type { CompanyRecords } from './records.ts';

export interface DraftsOptions {
  records: CompanyRecords;
  policy: PolicyStore;
  spellings: readonly HostSpelling[];
  requests: Requests;
  events: Events;
  clock: Clock;
}

// A draft, and each card that asks to found it, is checked on the gate's own thread, so it must be small.
const MAX_DRAFT_LENGTH = 30_000;
const MAX_DRAFT_ITEMS = 50;
const MAX_DRAFT_APPS = 200;
const MAX_DRAFTS_A_PROFILE = 20;

const LISTING: ToolListing = {
  name: 'arcade_draft_company',
  description:
    "Check a company spec against Arcade's catalog and save it as a draft for the founder. It starts nothing. " +
    'All problems are reported together, and the same slug replaces your earlier draft. See the found-a-company skill.',
  parameters: {
    type: 'object',
    properties: {
      spec: {
        type: 'object',
        description:
          'name, pitch, lead, limits {per_call, per_day}, roles {NAME: {title, does, apps, ships, limits}}, ' +
          'money [{tool, amount, unit, currency}], tasks [{title, role, body, every}]. Only name and roles are required.',
      },
    },
    required: ['spec'],
  },
};

const refuse = (error: string): RunResult => ({ outcome: 'error', error, refused: true });

/** Models often send an object as JSON or YAML text. */
function textOf(spec: Json): string {
  const data = typeof spec === 'string' ? parseObject(spec) : spec;
  return data ? stringify(data, { lineWidth: 0 }) : String(spec);
}

function saveDraft(options: DraftsOptions, author: string, text: string): RunResult {
  const { records, policy, requests, events, clock } = options;
  if (text.length > MAX_DRAFT_LENGTH) return refuse(`A draft holds at most ${MAX_DRAFT_LENGTH} characters.`);
  // A draft with a credential is refused and not masked, because masking would change what it says.
  const masked = redactText(text);
  if (masked !== text) {
    const line = masked.split('\n').find((each) => each.includes(MASK)) ?? '';
    return refuse(`The draft was not saved, because this looks like a credential: ${clip(line.trim(), 300)}`);
  }
  const catalog = policy.syncedCatalog ?? policy.current.catalog;
  const reading = readSpec(text, catalog, { hosts: options.spellings });
  if (!reading.ok) {
    const problems = reading.problems.map(({ message, suggestion = '' }) =>
      `- ${message} ${suggestion}`.trim(),
    );
    return refuse(`The draft was not saved:\n${problems.join('\n')}`);
  }
  const { spec } = reading;
  const lists = [spec.roles, spec.rules, spec.money, spec.exits ?? [], spec.tasks];
  if (lists.some(({ length }) => length > MAX_DRAFT_ITEMS))
    return refuse(
      `A draft holds at most ${MAX_DRAFT_ITEMS} each of roles, rules, money tools, exits and tasks.`,
    );
  if (spec.roles.flatMap(({ apps }) => apps).length > MAX_DRAFT_APPS)
    return refuse(`A draft's roles list at most ${MAX_DRAFT_APPS} apps among them.`);
  const earlier = records.drafts.get(spec.slug);
  if (TEMPLATES.includes(spec.slug) || (earlier && earlier.author !== author))
    return refuse(`The slug "${spec.slug}" is taken. Give the spec a "slug" of its own.`);
  const own = records.drafts.values().filter((draft) => draft.author === author);
  if (!earlier && own.length >= MAX_DRAFTS_A_PROFILE)
    return refuse(`You have ${MAX_DRAFTS_A_PROFILE} drafts waiting already. Replace one by using its slug.`);

  records.drafts.set(spec.slug, { spec: text, author, savedAt: clock.now() });
  // A card that asks to found the earlier draft must not stand for this one.
  requests.dropStale();
  events.changed('company');
  if (!earlier) {
    const body = `${author} drafted "${spec.slug}". Nothing starts until you found it.`;
    const route = { screen: 'company', id: `plan/${spec.slug}` } as const;
    events.emit({ type: 'notice', title: 'A company is drafted', body, route });
  }
  return {
    outcome: 'ok',
    artifactId: spec.slug,
    result: {
      draft: spec.slug,
      roles: spec.roles.map(({ name }) => name),
      warnings: specWarnings(spec, spec.setting, catalog),
      next: `Nothing has started. The founder can review it on Countersign's Company screen, or with /arcade found ${spec.slug}.`,
    },
  };
}

export function draftTool(options: DraftsOptions): ToolSource {
  return {
    list: () => [LISTING],
    resolve(tool, input) {
      if (tool !== LISTING.name) return undefined;
      const { spec } = input;
      if (!isObject(spec) && typeof spec !== 'string')
        return { code: 'invalid_input', reason: '"spec" must be an object with a name and roles.' };
      return {
        tool,
        input,
        defaults: { toolkit: 'countersign', verb: 'draft' },
        run: async ({ call }) => saveDraft(options, call.profile, textOf(spec)),
      };
    },
  };
}
