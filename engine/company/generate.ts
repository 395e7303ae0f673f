// The ordinary policy that a spec gives at one setting of the dial.
import { VERBS } from '../call.ts';
import { toolkitName } from '../catalog/entries.ts';
import { Refusal } from '../errors.ts';
import type { JsonObject } from '../json.ts';
import type { Catalog } from '../policy/catalog.ts';
import { renderPolicy } from '../policy/policy-text.ts';
import { SAFEGUARDS } from '../safeguards/kinds.ts';
import { isToolOf, toolsOf } from './apps.ts';
import { grantsEveryTool, type DialSetting } from './dial.ts';
import { MAIN_PROFILE, profileNameOf, type Spec, type SpecRole } from './spec.ts';

const RESEARCH_APPS = ['GoogleSearch', 'GoogleNews'];
const PLACES_AN_ORDER = /\.(Submit|Place)\w*Order$/i;
const CLOSES_A_POSITION = /\.Close(All)?Positions?$/i;
const CANCELS_AN_ORDER = /\.Cancel(All)?Orders?$/i;

export function appsUsedBy(spec: Spec): string[] {
  return [...new Set(spec.roles.flatMap(({ apps }) => apps))].sort();
}

/**
 * The spec's exits, or else the tools that cancel a broker's orders and close its positions. Only a broker's count,
 * because a shop's CancelOrder gives money away.
 */
export function exitsOf(spec: Spec, catalog: Catalog | undefined): string[] {
  const recognise = (app: string): string[] => {
    const known = toolsOf(catalog, [app]).map(([tool]) => tool);
    const isBroker =
      known.some((tool) => CLOSES_A_POSITION.test(tool)) ||
      spec.money.some(({ tool }) => isToolOf(app, tool) && PLACES_AN_ORDER.test(tool));
    const tools = known.length > 0 ? known : [`${app}.CancelOrder`, `${app}.ClosePosition`];
    return isBroker
      ? tools.filter((tool) => CLOSES_A_POSITION.test(tool) || CANCELS_AN_ORDER.test(tool))
      : [];
  };
  return spec.exits ?? appsUsedBy(spec).flatMap(recognise);
}

/** The rules that hold at every setting. The first match wins, so money rules come first, where nothing hides them. */
function commonRules(spec: Spec, catalog: Catalog | undefined): JsonObject[] {
  return [
    ...spec.money.map(({ tool, ...amount }) => ({ name: `money:${tool}`, tool, verb: 'ship', ...amount })),
    ...spec.rules,
    ...exitsOf(spec, catalog).map((tool) => ({ name: `exit:${tool}`, tool, verb: 'ship', exit: true })),
  ];
}

function ownPermissions({ title, apps, ships }: SpecRole): JsonObject {
  const grants = [
    ...apps.map((app) => ({
      toolkit: app.toLowerCase(),
      verbs: VERBS.filter((verb) => verb !== 'ship' || ships.includes(app)),
    })),
    ...RESEARCH_APPS.map((app) => app.toLowerCase())
      .filter((toolkit) => !apps.some((app) => app.toLowerCase() === toolkit))
      .map((toolkit) => ({ toolkit, verbs: ['look'] })),
  ];
  const reasons = apps
    .filter((app) => !ships.includes(app))
    .map((app) => [`${app.toLowerCase()}.ship`, `shipping in ${app} is not the job of the ${title}`]);
  return { grants, ...(reasons.length > 0 && { deny_reasons: Object.fromEntries(reasons) as JsonObject }) };
}

function roleAt(role: SpecRole, setting: DialSetting): JsonObject {
  return {
    ...(role.limits && { limits: role.limits }),
    ...(setting === 'yolo' && { approval: 'mandate' }),
    ...(grantsEveryTool(setting) ? { grants: [{ toolkit: '*', verbs: [...VERBS] }] } : ownPermissions(role)),
  };
}

export function generatePolicy(spec: Spec, setting: DialSetting, catalog?: Catalog): string {
  const isStrict = setting === 'strict';
  if (isStrict && !catalog)
    throw new Refusal(
      'no_catalog',
      'The strict setting pins each tool by name, so it needs a catalog of tools.',
    );
  const toolkits = new Map(
    [...RESEARCH_APPS, ...appsUsedBy(spec)].sort().map((app) => [app.toLowerCase(), app]),
  );
  const tools = toolsOf(catalog, [...toolkits.keys()]);
  const signIns = tools.filter(([tool]) => /\.whoami$/i.test(tool));
  return renderPolicy({
    version: 1,
    default: 'deny',
    company: { name: spec.name, setting },
    principal_prefix: spec.slug,
    ...(spec.sharedPrincipal && { shared_principal: spec.sharedPrincipal }),
    ...(!isStrict && { catalog: true }),
    safeguards: Object.fromEntries(SAFEGUARDS.map((kind) => [kind, 'card'])),
    toolkits: Object.fromEntries([...toolkits].map(([toolkit, app]) => [toolkit, [app]])),
    connect: Object.fromEntries(signIns.map(([tool]) => [toolkitName(tool).toLowerCase(), tool])),
    profile_roles: Object.fromEntries([
      [MAIN_PROFILE, spec.lead],
      ...spec.roles.map(({ name }) => [profileNameOf(spec.slug, name), name] as const),
    ]),
    roles: Object.fromEntries(spec.roles.map((role) => [role.name, roleAt(role, setting)])),
    rules: [
      ...commonRules(spec, catalog),
      ...(isStrict ? tools.map(([tool, verb]) => ({ tool, verb })) : []),
    ],
  });
}
