// Most receipts keep only an outline of their input. This says when that is too little for a replay.
import { canonicalJson, type Json, type JsonObject } from '../json.ts';
import { valuesNear } from './input-path.ts';
import type { Policy, Role } from './policy.ts';

/** What an outline has in place of text that was cut, left out or masked, as it appears in JSON. */
const LEFT_OUT = /…"|"\[[\d,]+ (?:characters?|items|members)\]"|\[redacted\]/;

const isPartial = (value: Json): boolean => LEFT_OUT.test(JSON.stringify(value));

interface RoleInPolicy {
  policy: Policy;
  role: Role | undefined;
}

function pathsRead({ policy, role }: RoleInPolicy, tool: string, toolkit: string | undefined): string[] {
  const owned = (role?.permissions ?? []).filter((each) => [toolkit, '*'].includes(each.toolkit));
  return [
    ...policy
      .rulesNaming(tool)
      .flatMap(({ writtenInput = {}, money }) => [...Object.keys(writtenInput), money?.path ?? []].flat()),
    ...owned.flatMap(({ writtenOwns = {} }) => Object.keys(writtenOwns)),
  ];
}

/** All that a policy says about this role's calls of the tool. */
function termsOf({ policy, role }: RoleInPolicy, tool: string): string {
  const rules = policy.rulesNaming(tool).map((rule) => ({ ...rule, name: undefined }));
  const { permissions, approval, unattended, perCall, perDay, overLimit } = role ?? {};
  const limits = rules.some(({ money }) => money) && { perCall, perDay, overLimit };
  // The first pass drops the compiled matchers, and the second puts keys in one order.
  return canonicalJson(JSON.parse(JSON.stringify({ rules, permissions, approval, unattended, limits })));
}

/** Whether the two policies could differ about this call because of something that its receipt did not keep. An erased call has no `input`. */
export function dependsOnMissingInput(
  { tool, toolkit, input }: { tool: string; toolkit?: string; input?: JsonObject },
  before: RoleInPolicy,
  after: RoleInPolicy,
): boolean {
  const paths = [before, after].flatMap((side) => pathsRead(side, tool, toolkit));
  const isMissing = (path: string): boolean =>
    !input ||
    '…' in input ||
    [path.split('.').slice(0, 1), ['request_body']].some((start) => valuesNear(input, start).some(isPartial));
  return paths.some(isMissing) && termsOf(before, tool) !== termsOf(after, tool);
}
