// A company as the screen and the command line show it.
import type Big from 'big.js';
import { stricterVerb } from '../../../engine/call.ts';
import type { DialSetting } from '../../../engine/company/dial.ts';
import { appsUsedBy } from '../../../engine/company/generate.ts';
import type { Spec } from '../../../engine/company/spec.ts';
import type { Policy, Role } from '../../../engine/policy/policy.ts';
import { formatMoney } from '../../../engine/text/money.ts';
import type { CompanyView } from '../../protocol/company.ts';
import type { CompanyHost } from './host.ts';

const SIGN_IN = { text: 'Sign each role in to its apps.', commands: ['countersign connect'] };

/** A role's apps and limits are read from the policy, so that hand edits show. */
export function viewOf(spec: Spec, setting: DialSetting, policy: Policy, host: CompanyHost): CompanyView {
  const limit = (role: Role | undefined, amount: Big | undefined, span: string): string[] =>
    role && amount ? [`${formatMoney(amount.toFixed(), policy.currencyOf(role))} a ${span}`] : [];
  const roles = spec.roles.map(({ name, title, does, profile }) => {
    const role = policy.roles.get(name);
    const grants = (role?.permissions ?? [])
      .filter(({ verbs }) => verbs.length > 0)
      .map(({ toolkit, verbs }) => ({
        app: toolkit === '*' ? 'Every app' : (policy.file.toolkits?.[toolkit]?.[0] ?? toolkit),
        verb: verbs.reduce(stricterVerb),
      }));
    const limits = [...limit(role, role?.perCall, 'call'), ...limit(role, role?.perDay, 'day')];
    return { name, title, does, profile, grants, limits };
  });
  const tasks = spec.tasks.map(({ title, body, role, recurs }, index) => ({
    id: String(index),
    title,
    body,
    role: role.title,
    every: recurs?.every,
  }));
  const next = [...(appsUsedBy(spec).length > 0 ? [SIGN_IN] : []), ...host.nextSteps(spec)];
  return { name: spec.name, slug: spec.slug, pitch: spec.pitch, setting, roles, tasks, next };
}
