// What becomes of each role's shell commands, as the decision would have it now.
import { hostObstacle } from '../../engine/confinement/confinement.ts';
import { ANY_COMMAND, confinementOf } from '../../engine/confinement/in-force.ts';
import { supposedCall } from '../../engine/decide.ts';
import type { Role } from '../../engine/policy/policy.ts';
import type { BadgeRecord } from '../protocol/setup.ts';
import type { RoleSummary } from '../protocol/status.ts';
import { updateAdvice } from '../protocol/wording/confinement.ts';
import type { HostOffers } from './calls/host-offers.ts';
import type { Confiner } from './ports.ts';

export interface ConfinementUses {
  hostOffers: Pick<HostOffers, 'canConfine'>;
  sandboxObstacle: Confiner['obstacle'];
}

type Holder = Pick<BadgeRecord, 'profile' | 'remote' | 'host'>;

/** `holders` are the badges of the profiles that have the role. */
export function roleConfinement(
  role: Role,
  holders: Holder[],
  { hostOffers, sandboxObstacle }: ConfinementUses,
): Pick<RoleSummary, 'confinement' | 'unconfinable'> {
  const unconfinable = holders.flatMap(({ profile, remote = false, host }) => {
    const caller = { canConfine: hostOffers.canConfine(profile), isOnOtherMachine: remote };
    const obstacle = hostObstacle(supposedCall({ ...ANY_COMMAND, ...caller }));
    return obstacle ? { profile, obstacle: remote ? obstacle : updateAdvice(host) } : [];
  });
  const able = supposedCall({ ...ANY_COMMAND, canConfine: true });
  const confinement = confinementOf(able, role, undefined, sandboxObstacle);
  const ofAll = unconfinable.length === holders.length ? unconfinable[0]?.obstacle : undefined;
  return {
    confinement: confinement && { ...confinement, obstacle: confinement.obstacle ?? ofAll },
    unconfinable,
  };
}
