// The specs that a company can be founded from.
import { appsUsedBy } from '../../engine/company/generate.ts';
import { readSpec, type Spec } from '../../engine/company/spec.ts';
import { formatProblem } from '../../engine/document.ts';
import { Refusal } from '../../engine/errors.ts';
import type { Catalog } from '../../engine/policy/catalog.ts';
import { suggest } from '../../engine/text/suggest.ts';
import type { Core } from '../service/core.ts';
import { drafts, foundedCompany, latestAttempt } from './records.ts';
import { TEMPLATES, templateText } from './templates.ts';

/** Sources that no slug can spell. */
export const CURRENT = '@current';
export const UNFINISHED = '@unfinished';

export interface Offer {
  /** What `found` takes. */
  source: string;
  name: string;
  pitch: string;
  roles: string[];
  apps: string[];
  tasks: number;
  author?: string;
}

export function requireSpec(text: string, catalog?: Catalog, file = 'spec'): Spec {
  const reading = readSpec(text, catalog);
  if (reading.ok) return reading.spec;
  throw new Refusal(
    'invalid_spec',
    reading.problems.map((problem) => formatProblem(file, problem)).join('\n'),
  );
}

export function specTextOf(core: Core, source: string): string {
  const name = source.trim().toLowerCase();
  if (TEMPLATES.includes(name)) return templateText(name);
  const kept =
    name === CURRENT
      ? foundedCompany(core).get()
      : name === UNFINISHED
        ? latestAttempt(core).get()
        : drafts(core).get(name);
  if (kept) return kept.spec;
  const names = [
    ...TEMPLATES,
    ...drafts(core)
      .entries()
      .map(([slug]) => slug),
  ];
  throw new Refusal(
    'not_found',
    `There is no template or draft "${source}". ${suggest(name, names) ?? ''}`.trim(),
  );
}

function offerOf(source: string, text: string): Offer {
  const spec = requireSpec(text);
  const roles = spec.roles.map(({ name }) => name);
  return {
    source,
    name: spec.name,
    pitch: spec.pitch,
    roles,
    apps: appsUsedBy(spec),
    tasks: spec.tasks.length,
  };
}

export function listOffers(core: Core): { templates: Offer[]; drafts: Offer[] } {
  return {
    templates: TEMPLATES.map((name) => offerOf(name, templateText(name))),
    drafts: drafts(core)
      .entries()
      .sort(([, first], [, second]) => second.savedAt - first.savedAt)
      .map(([slug, { spec, author }]) => ({ ...offerOf(slug, spec), author })),
  };
}
