// Puts a call's effects in the founder's terms, and marks those that a safeguard is about.
import type { Call } from '../call.ts';
import { UNKNOWN, type Effects } from '../effects/effects.ts';
import type { ReportFacts } from './context.ts';
import { describeFiles } from './files/describe.ts';
import { projectOf } from './files/project.ts';
import { followIndirect } from './indirect/follow.ts';
import { maskFor, type Mask } from './mask.ts';
import { describeRequests } from './network/describe.ts';
import { UNKNOWN_PART, type EffectReport, type PlainEffect } from './plain-effect.ts';
import { describeRuns } from './programs/describe.ts';
import { describeTool } from './tools/describe.ts';

/** Counts repeats, as of a loop, and masks each hazard's sentence, which goes into reasons and onto cards. */
function tidied(effects: PlainEffect[], { input }: Call): PlainEffect[] {
  const distinct = effects.length > 1 ? Map.groupBy(effects, (each) => JSON.stringify(each)) : [effects];
  let mask: Mask | undefined;
  return [...distinct.values()].flatMap(([effect, ...repeats]) => {
    if (!effect) return [];
    const hazards = effect.hazards?.map(({ kind, text, subject }) => ({
      kind,
      text: (mask ??= maskFor(input))(text.replaceAll(UNKNOWN, UNKNOWN_PART)),
      subject: subject.replaceAll(UNKNOWN, UNKNOWN_PART),
    }));
    return hazards
      ? { ...effect, hazards, ...(repeats.length > 0 && { times: repeats.length + 1 }) }
      : effect;
  });
}

/** It depends on no setting of the policy, so that one report can be judged under any. */
export function reportEffects(call: Call, direct: Effects, facts: ReportFacts): EffectReport {
  const context = { ...facts, project: projectOf(direct, facts, call.cwd) };
  const { touched, others } = followIndirect(call, direct, context);
  const effects = [
    ...describeTool(call, context),
    ...describeRuns(touched, context),
    ...describeRequests(touched, context),
    ...describeFiles(call, touched, context),
    ...others,
  ];
  return { home: facts.machine.disk.home, project: context.project, effects: tidied(effects, call) };
}
