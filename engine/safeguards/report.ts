// Puts a call's effects in the founder's terms, and marks those that a safeguard is about.
import type { Call } from '../call.ts';
import type { Effects } from '../effects/effects.ts';
import type { ReportFacts } from './context.ts';
import { describeFiles } from './files/describe.ts';
import { projectOf } from './files/project.ts';
import { followIndirect } from './indirect/follow.ts';
import { describeRequests } from './network/describe.ts';
import type { EffectReport } from './plain-effect.ts';
import { describeRuns } from './programs/describe.ts';
import { describeTool } from './tools/describe.ts';

/** It depends on no setting of the policy, so that one report can be judged under any. */
export function reportEffects(call: Call, direct: Effects, facts: ReportFacts): EffectReport {
  const context = { ...facts, project: projectOf(direct, facts) };
  const { touched, others } = followIndirect(call, direct, context);
  const effects = [
    ...describeTool(call, context),
    ...describeRuns(touched, context),
    ...describeRequests(touched, context),
    ...describeFiles(call, touched, context),
    ...others,
  ];
  return { project: context.project, effects };
}
