// A company spec: read, checked against the catalog, and with its defaults filled in.
import { toolkitName } from '../catalog/entries.ts';
import { formatPath, readDocument, type Path } from '../document.ts';
import type { JsonObject } from '../json.ts';
import type { Catalog } from '../policy/catalog.ts';
import type { HostSpelling } from '../policy/host-tools.ts';
import { ruleSchema } from '../policy/schema.ts';
import { amountFault, at, ruleFindings, toolFault, type Finding } from '../policy/spelling.ts';
import type { Problem } from '../text/problem.ts';
import { suggest } from '../text/suggest.ts';
import type { DialSetting } from './dial.ts';
import { roleNameOf, slugOf, type Naming } from './names.ts';
import { scheduleOf } from './schedule.ts';
import { checkingSchema, forgivingSchema, type WrittenSpec } from './spec-schema.ts';

export const MAIN_PROFILE = 'default';
const MAX_PROFILE_NAME = 64;
const APP_NAME = /^[a-z][\w-]*$/i;

export interface SpecRole {
  name: string;
  title: string;
  does: string;
  /** The profile that works as this role. */
  profile: string;
  apps: string[];
  ships: string[];
  limits?: JsonObject;
}

interface SpecTask {
  title: string;
  body: string;
  role: SpecRole;
  recurs?: { every: string; schedule: string };
}

interface MoneyTool {
  tool: string;
  amount: string;
  unit?: string;
  currency?: string;
}

export interface Spec {
  name: string;
  slug: string;
  naming: Naming;
  pitch: string;
  lead: string;
  setting: DialSetting;
  gateway: 'arcade' | 'own';
  sharedPrincipal?: string;
  roles: SpecRole[];
  money: MoneyTool[];
  /** Absent when the spec leaves them to be recognised by name. */
  exits?: string[];
  rules: JsonObject[];
  tasks: SpecTask[];
}

type SpecReading = { ok: true; spec: Spec } | { ok: false; problems: Problem[] };

export interface SpecOptions {
  /** The spec is stored already, so it is read even if one of its rules can never match. */
  accepted?: boolean;
  naming?: Naming;
  /** With these, a rule that uses a host's own name for a tool is pointed out. */
  hosts?: readonly HostSpelling[];
}

type ReportMistake = (path: Path, message: string, suggestion?: string) => void;

export function profileNameOf(slug: string, role: string): string {
  return `${slug}-${role.replaceAll('_', '-')}`;
}

/** Gives an app's proper spelling, or undefined if there is no such app. */
function appSpeller(written: WrittenSpec, catalog: Catalog | undefined): (app: string) => string | undefined {
  const rules = written.rules ?? [];
  // A toolkit of the founder's own may not be deployed yet. It counts if the spec itself names its tools.
  const ownTools = [...(written.money ?? []), ...rules].map(({ tool }) => String(tool));
  const described = [
    ...rules.flatMap(({ toolkit }) => (typeof toolkit === 'string' ? [toolkit] : [])),
    ...(written.gateway === 'own' ? [...ownTools, ...(written.exits ?? [])].map(toolkitName) : []),
  ];
  const apps = [...described.filter((app) => APP_NAME.test(app)), ...(catalog?.toolkits ?? [])];
  const spellings = new Map(apps.map((app) => [app.toLowerCase(), app]));
  return (app) => {
    if (!catalog && APP_NAME.test(app) && !spellings.has(app.toLowerCase()))
      spellings.set(app.toLowerCase(), app);
    return spellings.get(app.toLowerCase());
  };
}

const hasLimits = (limits?: JsonObject | null): limits is JsonObject => Object.keys(limits ?? {}).length > 0;

function readRoles(
  written: WrittenSpec,
  { slug, naming }: Pick<Spec, 'slug' | 'naming'>,
  catalog: Catalog | undefined,
  report: ReportMistake,
): SpecRole[] {
  const spell = appSpeller(written, catalog);
  const keysByName = new Map<string, string>();
  return Object.entries(written.roles).map(([key, role]) => {
    const name = roleNameOf(key, naming);
    const profile = profileNameOf(slug, name);
    const sameName = keysByName.get(name);
    keysByName.set(name, key);
    if (sameName !== undefined) {
      const advice = 'Name them apart in a-z and 0-9; a title can hold any text.';
      report(['roles', key], `and roles.${sameName} both become "${name}".`, advice);
    }
    if (profile.length > MAX_PROFILE_NAME)
      report(['roles', key], 'makes a profile name that is too long.', 'Set a shorter slug.');

    const own = (role?.apps ?? []).flatMap((app, index) => {
      const found = spell(app);
      if (!found && app) {
        const advice = suggest(app, catalog?.toolkits ?? []);
        report(['roles', key, 'apps', index], `is "${app}", which is not an app in the catalog.`, advice);
      }
      return found ?? [];
    });
    const listed = new Set(role?.apps?.map((app) => app.toLowerCase()));
    const ships = (role?.ships ?? []).flatMap((app, index) => {
      const mistake = `is "${app}", which is not among this role's apps.`;
      if (app && !listed.has(app.toLowerCase()))
        report(['roles', key, 'ships', index], mistake, suggest(app, own));
      return spell(app) ?? [];
    });
    return {
      name,
      title: (role?.title || key).replace(/\s+/g, ' '),
      does: role?.does ?? '',
      profile,
      apps: [...new Set(own)],
      ships: [...new Set(ships)],
      limits: [role?.limits, written.limits].find(hasLimits),
    };
  });
}

function buildSpec(
  written: WrittenSpec,
  catalog: Catalog | undefined,
  naming: Naming,
  report: ReportMistake,
): Spec {
  const slug = slugOf(written.slug || written.name, naming);
  const roles = readRoles(written, { slug, naming }, catalog, report);
  const findRole = (name: string, path: Path): SpecRole | undefined => {
    const role = roles.find((each) => each.name === roleNameOf(name, naming));
    if (!role && roles.length > 0)
      report(path, `is "${name}", which is not one of the roles.`, suggest(name, Object.keys(written.roles)));
    return role;
  };
  const lead = written.lead ? findRole(written.lead, ['lead']) : roles[0];
  if (lead) lead.profile = MAIN_PROFILE;

  const tasks = (written.tasks ?? []).flatMap(({ title, body, every, ...task }, index): SpecTask[] => {
    const role = task.role ? findRole(task.role, ['tasks', index, 'role']) : lead;
    const schedule = every && scheduleOf(every);
    if (every && !schedule) {
      const advice = 'Write it as "weekdays 9:00", "mondays 17:30", "2h" or a cron expression.';
      report(['tasks', index, 'every'], `is "${every}", which is not a schedule.`, advice);
    }
    return role
      ? [{ title, body: body ?? '', role, ...(every && schedule && { recurs: { every, schedule } }) }]
      : [];
  });
  for (const [index, { amount, unit, currency }] of (written.rules ?? []).entries()) {
    if (!amount && (unit || currency)) report(['rules', index], 'has a unit or currency but no amount.');
  }
  return {
    name: written.name,
    slug,
    naming,
    pitch: written.pitch ?? '',
    lead: lead?.name ?? '',
    setting: written.setting ?? 'roles',
    gateway: written.gateway ?? 'arcade',
    sharedPrincipal: written.shared_principal || undefined,
    roles,
    money: (written.money ?? []).map(({ tool, amount, unit, currency }) => ({
      tool,
      amount,
      ...(unit && { unit }),
      ...(currency && { currency }),
    })),
    exits: written.exits ?? undefined,
    rules: written.rules ?? [],
    tasks,
  };
}

function* wordingFindings(
  { money, exits = [], rules }: Spec,
  hosts: readonly HostSpelling[],
): Generator<Finding> {
  for (const [index, { tool, amount }] of money.entries()) {
    yield* at(['money', index, 'tool'], toolFault(tool, hosts));
    yield* at(['money', index, 'amount'], amountFault(amount));
  }
  for (const [index, tool] of exits.entries()) yield* at(['exits', index], toolFault(tool, hosts));
  for (const [index, rule] of rules.entries()) {
    const { data } = ruleSchema.safeParse(rule);
    if (data) yield* ruleFindings(data, ['rules', index], hosts);
  }
}

/** Without a catalog, the names of apps are not checked. */
export function readSpec(
  text: string,
  catalog?: Catalog,
  { accepted, naming = 'transliterated', hosts = [] }: SpecOptions = {},
): SpecReading {
  const checked = readDocument(text, checkingSchema);
  const problems = checked.ok ? [] : checked.problems;
  const reading = readDocument(text, forgivingSchema);
  if (!reading.ok) return { ok: false, problems: checked.ok ? reading.problems : problems };
  const spec = buildSpec(reading.value, catalog, naming, (path, message, suggestion) =>
    problems.push({ line: reading.lineOf(path), message: `${formatPath(path)} ${message}`, suggestion }),
  );
  for (const { path, message, suggestion, certain } of wordingFindings(spec, hosts)) {
    if (certain && !accepted) problems.push({ line: reading.lineOf(path), message, suggestion });
  }
  if (problems.length === 0) return { ok: true, spec };
  return { ok: false, problems: problems.sort((first, second) => first.line - second.line) };
}
