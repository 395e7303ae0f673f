import type { Verb } from '../call.ts';
import { toolkitName } from '../catalog/entries.ts';
import type { Catalog } from '../policy/catalog.ts';

export function isToolOf(app: string, tool: string): boolean {
  return toolkitName(tool).toLowerCase() === app.toLowerCase();
}

/** The catalog's tools of these apps, sorted by name. */
export function toolsOf(catalog: Catalog | undefined, apps: string[]): [name: string, verb: Verb][] {
  return apps
    .flatMap((app) => catalog?.toolsOf(app) ?? [])
    .sort(([first], [second]) => (first < second ? -1 : 1));
}
