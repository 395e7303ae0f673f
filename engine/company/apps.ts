import type { Verb } from '../call.ts';
import { toolkitName } from '../catalog/entries.ts';
import type { Catalog } from '../policy/catalog.ts';

export function isToolOf(app: string, tool: string): boolean {
  return toolkitName(tool).toLowerCase() === app.toLowerCase();
}

type Tool = [name: string, verb: Verb];

const toolsByApp = new WeakMap<Catalog, Map<string, Tool[]>>();

/** The catalog's tools of these apps, by name. */
export function toolsOf(catalog: Catalog | undefined, apps: string[]): Tool[] {
  if (!catalog) return [];
  const byApp =
    toolsByApp.get(catalog) ??
    Map.groupBy(Object.entries(catalog.verbs), ([tool]) => toolkitName(tool).toLowerCase());
  toolsByApp.set(catalog, byApp);
  return apps
    .flatMap((app) => byApp.get(app.toLowerCase()) ?? [])
    .sort(([first], [second]) => (first < second ? -1 : 1));
}
