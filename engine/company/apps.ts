import type { Verb } from '../call.ts';
import type { Catalog } from '../policy/catalog.ts';

/** `Stripe` for `Stripe.CreateRefund`. */
export function appOf(tool: string): string {
  return tool.split('.', 1)[0] ?? tool;
}

export function isToolOf(app: string, tool: string): boolean {
  return appOf(tool).toLowerCase() === app.toLowerCase();
}

/** The catalog's tools of these apps, by name. */
export function toolsOf(catalog: Catalog | undefined, apps: string[]): [tool: string, verb: Verb][] {
  const wanted = new Set(apps.map((app) => app.toLowerCase()));
  return Object.entries(catalog?.verbs ?? {})
    .filter(([tool]) => wanted.has(appOf(tool).toLowerCase()))
    .sort(([first], [second]) => (first < second ? -1 : 1));
}
