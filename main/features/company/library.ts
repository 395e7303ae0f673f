// The specs that a company can be founded from.
import { appsUsedBy } from '../../../engine/company/generate.ts';
import { readSpec, type Spec, type SpecOptions } from '../../../engine/company/spec.ts';
import { formatProblem } from '../../../engine/document.ts';
import { Refusal } from '../../../engine/errors.ts';
import type { Catalog } from '../../../engine/policy/catalog.ts';
import { suggest } from '../../../engine/text/suggest.ts';
import { askingProfile } from '../../gate/callers.ts';
import type { Caller } from '../../protocol/caller.ts';
import type { Core } from '../../gate/core.ts';
import { mapInTurns } from '../../system/yielding.ts';
import { drafts, latestAttempt, type Draft } from './records.ts';
import { CURRENT, TEMPLATES, UNFINISHED, type Offer } from '../../protocol/company.ts';
import { templateText } from './templates.ts';

export function requireSpec(
  text: string,
  catalog?: Catalog,
  { file = 'spec', ...options }: SpecOptions & { file?: string } = {},
): Spec {
  const reading = readSpec(text, catalog, options);
  if (reading.ok) return reading.spec;
  throw new Refusal(
    'invalid_spec',
    reading.problems.map((problem) => formatProblem(file, problem)).join('\n'),
  );
}

/** The latest first. An agent sees only its own. */
function draftsSeenBy(core: Core, caller: Caller): [slug: string, draft: Draft][] {
  const asker = askingProfile(caller);
  return drafts(core)
    .entries()
    .filter(([, { author }]) => author === (asker ?? author))
    .sort(([, first], [, second]) => second.savedAt - first.savedAt);
}

/** `current` is the company that `CURRENT` means. */
export function specTextOf(core: Core, source: string, caller: Caller, current?: { spec: string }): string {
  const name = source.trim().toLowerCase();
  if (TEMPLATES.includes(name)) return templateText(name);
  const seen = new Map(draftsSeenBy(core, caller));
  const kept = name === CURRENT ? current : name === UNFINISHED ? latestAttempt(core).get() : seen.get(name);
  if (kept) return kept.spec;
  const advice = suggest(name, [...TEMPLATES, ...seen.keys()]) ?? '';
  throw new Refusal('not_found', `There is no template or draft "${source}". ${advice}`.trim());
}

function offerOf(source: string, text: string): Offer {
  const spec = requireSpec(text, undefined, { accepted: true });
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

export async function listOffers(
  core: Core,
  caller: Caller,
): Promise<{ templates: Offer[]; drafts: Offer[] }> {
  const saved = draftsSeenBy(core, caller);
  return {
    templates: await mapInTurns(TEMPLATES, (name) => offerOf(name, templateText(name))),
    drafts: await mapInTurns(saved, ([slug, { spec, author }]) => ({ ...offerOf(slug, spec), author })),
  };
}
