import type { Call } from '../../../engine/call.ts';
import type { Analysis } from '../../../engine/decide.ts';
import { analyse } from '../../../engine/effects/analyse.ts';
import type { Variables } from '../../../engine/effects/effects.ts';
import type { Policy } from '../../../engine/policy/policy.ts';
import type { Machine } from '../../../engine/protection/machine.ts';
import { reportEffects } from '../../../engine/safeguards/report.ts';
import { bundledTables } from '../policy/bundled-tables.ts';

/** All that is worked out about a call before it is decided. `folders` are where its shell may be. */
export function analyseCall(
  call: Call,
  machine: Machine & { variables: Variables },
  policy: Policy,
  folders = [machine.disk.home],
): Required<Analysis> {
  const { disk, variables } = machine;
  const tables = bundledTables().extendedBy(policy.file.programs);
  function work(): Required<Analysis> {
    const effects = analyse(call, { disk, variables, folders });
    return { effects, report: reportEffects(call, effects, { machine, variables, tables }), disk };
  }
  return disk.atOneMoment?.(work) ?? work();
}
