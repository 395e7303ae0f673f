// What a policy lets through with no card, in words, for "Not covered".
import type { Policy } from '../../../engine/policy/policy.ts';
import { judgesEffects, settingsOf } from '../../../engine/policy/safeguard-settings.ts';
import { SAFEGUARD_WORDS, SAFEGUARDS } from '../../../engine/safeguards/kinds.ts';

const HOST_TOOLS_THAT_ACT = [
  'terminal',
  'write_file',
  'patch',
  'execute_code',
  'browser_navigate',
  'browser_exec',
];

/** What can run with no card under this policy, one sentence each. */
function describeUncarded(policy: Policy): string[] {
  const runsFreely = (tool: string): boolean => {
    const rules = policy.rulesNaming(tool);
    if (rules.some((rule) => rule.toolkit)) return rules.some((rule) => rule.verb !== 'ship');
    return (policy.file.unlisted_host_tools ?? 'allow') === 'allow';
  };
  const tools = [
    ...HOST_TOOLS_THAT_ACT.filter(runsFreely),
    ...(runsFreely('mcp__') ? ['every other host or MCP tool that no rule names'] : []),
  ];
  const roles = [...policy.roles.values()]
    .filter((role) => role.approval === 'mandate')
    .map((role) => role.name);
  const unless = judgesEffects(policy) ? ', unless a safeguard or an effect rule stops the call' : '';
  return [
    ...(tools.length > 0 ? [`These can run without a card${unless}: ${tools.join(', ')}.`] : []),
    ...(runsFreely('connectors__')
      ? [
          "Hermes's connectors get a verb from their name. Their looks and drafts run without a card, and no limit counts them unless a rule gives an amount.",
        ]
      : []),
    ...(roles.length > 0 ? [`These roles ship with no card${unless}: ${roles.join(', ')}.`] : []),
  ];
}

/** One sentence for each set of roles that have the same safeguards off. */
function describeOpenSafeguards(policy: Policy): string[] {
  // A profile with no role follows the settings for everyone. There is none where `*` gives every profile a role.
  const roles = [...policy.roles.values(), ...(policy.file.profile_roles?.['*'] ? [] : [undefined])];
  const byOpen = Map.groupBy(roles, (role) => {
    const settings = settingsOf(policy, role);
    const open = SAFEGUARDS.filter((kind) => settings[kind] === 'allow');
    return open.map((kind) => SAFEGUARD_WORDS[kind].title.toLowerCase()).join('; ');
  });
  return [...byOpen].flatMap(([open, group]) => {
    const whose =
      byOpen.size > 1 ? ` for ${group.map((role) => role?.name ?? 'profiles with no role').join(', ')}` : '';
    return open ? `These safeguards are off${whose}: ${open}.` : [];
  });
}

export const describeGaps = (policy: Policy): string[] => [
  ...describeOpenSafeguards(policy),
  ...describeUncarded(policy),
];
