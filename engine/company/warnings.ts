// What a founder should know about a spec that loads.
import { stricterVerb } from '../call.ts';
import { toolkitName } from '../catalog/entries.ts';
import { isOnOfficialGateway } from '../catalog/official-apps.ts';
import type { Catalog } from '../policy/catalog.ts';
import { compileGlob, hasWildcard } from '../policy/glob.ts';
import { withoutVersion } from '../policy/policy.ts';
import { ruleSchema } from '../policy/schema.ts';
import { suggest } from '../text/suggest.ts';
import { plural } from '../text/visible.ts';
import { isArcadeName } from '../tool-name.ts';
import { isToolOf, toolsOf } from './apps.ts';
import { grantsEveryTool, type DialSetting } from './dial.ts';
import { appsUsedBy, exitsOf } from './generate.ts';
import { isNameless } from './names.ts';
import type { Spec } from './spec.ts';

function matcherOf(pattern: string): (tool: string) => boolean {
  const matches = compileGlob(withoutVersion(pattern).toLowerCase());
  return (tool) => matches(tool.toLowerCase());
}

function* aboutApps(spec: Spec, catalog: Catalog | undefined): Generator<string> {
  const hostToolkits = new Set(spec.rules.map(({ toolkit }) => String(toolkit).toLowerCase()));
  const apps = appsUsedBy(spec).filter((app) => !hostToolkits.has(app.toLowerCase()));
  const unserved = spec.gateway === 'own' ? [] : apps.filter((app) => !isOnOfficialGateway(app));
  if (unserved.length > 0) {
    yield `Arcade's official gateway does not serve ${unserved.join(', ')}. If a gateway of your own does, write "gateway: own" in the spec.`;
  }
  if (!catalog) {
    yield 'There is no catalog yet, so app and tool names are unchecked. Until you sync or import one, Arcade tools that no rule names are denied.';
    return;
  }
  for (const app of apps.filter((each) => !catalog.toolkit(each)))
    yield `${app} is not in the catalog. Deploy it to your Arcade project, then sync.`;
  const named = [...spec.money, ...spec.rules].map(({ tool }) => String(tool)).concat(spec.exits ?? []);
  for (const tool of new Set(named)) {
    if (!isArcadeName(tool) || hasWildcard(toolkitName(tool))) continue;
    const siblings = toolsOf(catalog, [toolkitName(tool)]).map(([name]) => name);
    const isReported = siblings.length === 0 && apps.some((app) => isToolOf(app, tool));
    if (!isReported && !siblings.some(matcherOf(tool)))
      yield `${tool} matches no tool in the catalog, so its rule protects nothing. ${suggest(tool, siblings) ?? ''}`.trim();
  }
}

function* aboutMoney(spec: Spec, setting: DialSetting): Generator<string> {
  for (const { tool, unit, currency } of spec.money) {
    if (!unit && !currency)
      yield `${tool} states no unit, so its amount is compared with the limits as it stands and shown as dollars. If the app counts in cents, add "unit: cents" and write the limits in dollars.`;
    const uncapped = spec.roles.filter(
      ({ limits, ships }) =>
        (limits?.per_call ?? limits?.per_day ?? null) === null &&
        (grantsEveryTool(setting) || ships.some((app) => isToolOf(app, tool))),
    );
    if (uncapped.length > 0) yield `${tool} has no limit for ${uncapped.map(({ name }) => name).join(', ')}.`;
  }
  const countsMoney = spec.money.length > 0 || spec.rules.some(({ amount }) => amount);
  if (!countsMoney && spec.roles.some(({ limits }) => limits))
    yield 'The limits count nothing, because no tool is listed under "money".';
}

function* aboutRules(spec: Spec, catalog: Catalog | undefined): Generator<string> {
  const rules = spec.rules.map((rule) => ruleSchema.parse(rule));
  const isMoney = (tool: string): boolean => spec.money.some((money) => matcherOf(money.tool)(tool));
  for (const tool of new Set([...rules.map((rule) => rule.tool), ...exitsOf(spec, catalog)])) {
    if (isMoney(tool))
      yield `${tool} is under "money", so it always ships and counts. Its other rule never applies.`;
  }
  for (const rule of rules) {
    if (rule.toolkit && isArcadeName(rule.tool) && !isToolOf(rule.toolkit, rule.tool))
      yield `A rule hands ${rule.tool} to every role that has ${rule.toolkit}.`;
    if (rule.verb === 'ship') continue;
    const matches = matcherOf(rule.tool);
    const loosened = Object.entries(catalog?.verbs ?? {})
      .filter(([, verb]) => stricterVerb(rule.verb, verb) !== rule.verb)
      .map(([tool]) => tool)
      .filter((tool) => matches(tool) && !isMoney(tool));
    const others = loosened.length > 1 ? ` and ${plural(loosened.length - 1, 'other tool')}` : '';
    if (loosened.length > 0)
      yield `A rule makes ${loosened[0]}${others} a ${rule.verb}${rule.input ? ' for some inputs' : ''}, which is looser than the catalog and needs no card.`;
    else if (!catalog || !isArcadeName(rule.tool))
      yield `A rule makes ${rule.tool} a ${rule.verb}, which needs no card.`;
  }
}

export function specWarnings(spec: Spec, setting: DialSetting, catalog?: Catalog): string[] {
  const unnamed = `Profiles, the board and principals will be named after "${spec.slug}". Set "slug" to choose a better word.`;
  const yolo =
    'At yolo any role can send, publish, delete or pay with no card in its apps. Limits cover only the tools under "money".';
  return [
    ...(setting === 'yolo' ? [yolo] : []),
    ...(isNameless(spec.slug) ? [unnamed] : []),
    ...aboutApps(spec, catalog),
    ...aboutMoney(spec, setting),
    ...aboutRules(spec, catalog),
  ];
}
