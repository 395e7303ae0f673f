// The specs that a company can be founded from.
import { appsUsedBy } from '../../../engine/company/generate.ts';
import { readSpec, type Spec, type SpecOptions } from '../../../engine/company/spec.ts';
import { Refusal } from '../../../engine/errors.ts';
import type { Catalog } from '../../../engine/policy/catalog.ts';
import { formatProblem } from '../../../engine/text/problem.ts';
import { suggest } from '../../../engine/text/suggest.ts';
import { CURRENT, TEMPLATES, UNFINISHED, type Offer, type Offers } from '../../protocol/company.ts';
import { readTextFile } from '../../system/files.ts';
import { bundledPath } from '../../system/paths.ts';
import { mapInTurns } from '../../system/yielding.ts';
import type { CompanyRecords, CompanyDraft } from './records.ts';

export const templateText = (name: string): string =>
  readTextFile(bundledPath('policies/companies', `${name}.yaml`));

/** `file` names the text in the list of its mistakes. */
export function requireSpec(
  text: string,
  catalog?: Catalog,
  { file = 'spec', ...options }: SpecOptions & { file?: string } = {},
): Spec {
  const reading = readSpec(text, catalog, options);
  if (reading.ok) return reading.spec;
  const lines = reading.problems.map((problem) => formatProblem(file, problem));
  throw new Refusal('invalid_spec', lines.join('\n'));
}

/** The latest comes first. An agent, whose profile is `asker`, sees only its own. */
function draftsSeenBy({ drafts }: CompanyRecords, asker?: string): [slug: string, draft: CompanyDraft][] {
  return drafts
    .entries()
    .filter(([, { author }]) => author === (asker ?? author))
    .sort(([, first], [, second]) => second.savedAt - first.savedAt);
}

/** `current` is the company that `CURRENT` means. */
export function specTextOf(
  records: CompanyRecords,
  source: string,
  asker?: string,
  current?: { spec: string },
): string {
  const name = source.trim().toLowerCase();
  if (TEMPLATES.includes(name)) return templateText(name);
  const seen = new Map(draftsSeenBy(records, asker));
  const kept = name === CURRENT ? current : name === UNFINISHED ? records.attempt.get() : seen.get(name);
  if (kept) return kept.spec;
  const advice = suggest(name, [...TEMPLATES, ...seen.keys()]) ?? '';
  throw new Refusal('not_found', `There is no template or draft "${source}". ${advice}`.trim());
}

function offerOf(source: string, text: string): Offer {
  const spec = requireSpec(text, undefined, { accepted: true });
  const { name, pitch, tasks } = spec;
  const roles = spec.roles.map((role) => role.name);
  return { source, name, pitch, roles, apps: appsUsedBy(spec), tasks: tasks.length };
}

export async function listOffers(records: CompanyRecords, asker?: string): Promise<Offers> {
  const saved = draftsSeenBy(records, asker);
  return {
    templates: await mapInTurns(TEMPLATES, (name) => offerOf(name, templateText(name))),
    drafts: await mapInTurns(saved, ([slug, { spec, author }]) => ({ ...offerOf(slug, spec), author })),
  };
}
