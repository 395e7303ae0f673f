// The drift that stands for what the sandbox refused in one command.
import type { ConfinedCall } from '../../../engine/confinement/confinement.ts';
import type { SandboxRefusal } from '../../../engine/confinement/refusals.ts';
import { analyse } from '../../../engine/effects/analyse.ts';
import { check, type CompiledMandate } from '../../../engine/mandate/check.ts';
import { footprintOf, type CallFootprint } from '../../../engine/mandate/footprint.ts';
import { sandboxViolation } from '../../../engine/mandate/sandbox-violations.ts';
import type { Violation } from '../../../engine/mandate/violation.ts';
import { maskFor } from '../../../engine/safeguards/mask.ts';
import { commandLine } from '../../../engine/text/words.ts';

interface Found {
  footprint: CallFootprint;
  violations: Violation[];
}

/** A program with a sign-in is held to the mandate as a call of its own, even inside a script, so it drifts as one. */
function asOwnCall(
  argv: string[],
  { call, effects, machine: { disk } }: ConfinedCall,
  mandate: CompiledMandate,
): Found {
  const command = commandLine(argv);
  const inner = { ...call, input: { command }, action: { kind: 'shell', command } } as const;
  const footprint = footprintOf(call.tool, analyse(inner, { disk, folders: effects.endsIn }), disk);
  return { footprint, violations: check(mandate, footprint) };
}

export function sandboxDrift(
  confined: ConfinedCall,
  mandate: CompiledMandate,
  refusals: SandboxRefusal[],
): Found[] {
  const { call, effects, machine } = confined;
  const facts = { mandate, machine, mask: maskFor(call.input) };
  const calls: Found[] = [];
  const own = new Map<string, Violation>();
  for (const refusal of refusals) {
    const inner = 'command' in refusal && asOwnCall(refusal.command, confined, mandate);
    if (inner && inner.violations.length > 0) calls.push(inner);
    else own.set(refusal.message, sandboxViolation(refusal, facts));
  }
  const footprint = footprintOf(call.tool, effects, machine.disk);
  // What no rule can allow goes apart, so that it does not keep the founder from allowing the rest.
  const groups = Map.groupBy(own.values(), ({ exactly }) => exactly !== undefined).values();
  return [...calls, ...groups.map((violations) => ({ footprint, violations }))];
}
