// A company as the screen and the command line show it.
import type Big from 'big.js';
import { stricterVerb } from '../../../engine/call.ts';
import { appsUsedBy } from '../../../engine/company/generate.ts';
import type { DialSetting } from '../../../engine/company/dial.ts';
import { MAIN_PROFILE, type Spec } from '../../../engine/company/spec.ts';
import type { Policy, Role } from '../../../engine/policy/policy.ts';
import { formatMoney } from '../../../engine/text/money.ts';
import { hermesRelease } from '../../hosts/hermes/program.ts';
import type { CompanyView } from '../../protocol/company.ts';
import type { Environment } from '../../system/paths.ts';

function nextSteps(spec: Spec, env: Environment): CompanyView['next'] {
  const scheduled = new Set(spec.tasks.filter(({ recurs }) => recurs).map(({ role }) => role.profile));
  scheduled.delete(MAIN_PROFILE);
  // Later releases run one gateway for every profile, and refuse a second.
  if (hermesRelease(env) !== '0.19') scheduled.clear();
  const steps = [
    {
      text: 'Sign each role in to its apps.',
      commands: appsUsedBy(spec).length > 0 ? ['countersign connect'] : [],
    },
    {
      text: "Start Hermes's gateway, unless it is running. It hands out the board's tasks.",
      commands: ['hermes gateway run'],
    },
    {
      text: "A role's schedule runs only while its own gateway does.",
      commands: [...scheduled].map((profile) => `hermes -p ${profile} gateway run`),
    },
    { text: 'Follow the work on the board.', commands: [`hermes kanban --board ${spec.slug} list`] },
  ];
  return steps.filter(({ commands }) => commands.length > 0);
}

/** Grants and limits are read from the policy, so that hand edits show. */
export function viewOf(spec: Spec, setting: DialSetting, policy: Policy, env: Environment): CompanyView {
  const limit = (role: Role | undefined, amount: Big | undefined, span: string): string[] =>
    role && amount ? [`${formatMoney(amount.toFixed(), policy.currencyOf(role))} a ${span}`] : [];
  const roles = spec.roles.map(({ name, title, does, profile }) => {
    const role = policy.roles.get(name);
    const grants = (role?.grants ?? [])
      .filter(({ verbs }) => verbs.length > 0)
      .map(({ toolkit, verbs }) => ({
        app: toolkit === '*' ? 'Every app' : (policy.file.toolkits?.[toolkit]?.[0] ?? toolkit),
        verb: verbs.reduce(stricterVerb),
      }));
    return {
      name,
      title,
      does,
      profile,
      grants,
      limits: [...limit(role, role?.perCall, 'call'), ...limit(role, role?.perDay, 'day')],
    };
  });
  const tasks = spec.tasks.map(({ title, body, role, recurs }, index) => ({
    id: String(index),
    title,
    body,
    role: role.title,
    every: recurs?.every,
  }));
  return {
    name: spec.name,
    slug: spec.slug,
    pitch: spec.pitch,
    setting,
    roles,
    tasks,
    next: nextSteps(spec, env),
  };
}
