// Who is confined under one policy and not under another. No replayed call shows that, since each runs either way.
import type { Policy } from '../../../engine/policy/policy.ts';
import type { ConfinementChange } from '../../protocol/policy.ts';

const change = (who: string, loosens: boolean): ConfinementChange => ({
  text: `The shell commands of ${who} ${loosens ? 'will no longer be confined' : 'will be confined'}.`,
  loosens,
});

export function confinementChanges(current: Policy, next: Policy): ConfinementChange[] {
  const ofRoles = [...next.roles.values()].flatMap(({ name, confine }) =>
    confine === (current.roles.get(name)?.confine ?? false) ? [] : change(`role ${name}`, !confine),
  );
  // A profile also leaves the sandbox when it is given another role. One that is not listed has the role of its name.
  const profiles = [current, next].flatMap(({ file, roles }) => [
    ...Object.keys(file.profile_roles ?? {}),
    ...roles.keys(),
  ]);
  const ofProfiles = [...new Set(profiles)].flatMap((profile) => {
    const [before, after] = [current.roleOf(profile), next.roleOf(profile)];
    if (!before?.confine || after?.confine || after?.name === before.name) return [];
    return change(profile === '*' ? 'profiles that are not listed' : `profile ${profile}`, true);
  });
  return [...ofRoles, ...ofProfiles];
}
