// `mandate_status`: what the calling job may do, so that it can finish the part that is allowed.
import type { Call } from '../../../engine/call.ts';
import type { JsonObject } from '../../../engine/json.ts';
import { STATUS_TOOL } from '../../../engine/mandate/judge.ts';
import { redactText } from '../../../engine/text/redact.ts';
import type { ToolSource } from '../../gate/ports.ts';
import { isConfined } from '../../protocol/confinement.ts';
import { confinementText } from '../../protocol/wording/confinement.ts';
import type { BindCall } from './binding.ts';
import type { JobTerms } from './job-terms.ts';
import type { JobRecords } from './records.ts';
import { isWatched } from './watching.ts';

const DESCRIPTION =
  'Shows the mandate that this job or chat is held to, and the calls of this run that were blocked. ' +
  'Use it after a call is blocked, to finish the part of the job that is allowed.';

export function statusTool(
  bind: BindCall,
  { jobs, versions, runs, inbox }: JobRecords,
  terms: JobTerms,
): ToolSource {
  function statusOf(call: Call): JsonObject {
    const { job, runId = '' } = bind(call) ?? {};
    if (!job || !isWatched(job)) return { job: null, note: 'No mandate applies to this session.' };
    if (job.profile !== call.profile)
      return { job: null, note: 'This subagent is held to the mandate of the job that started it.' };
    const approved = versions.approved(job);
    const run = redactText(runId);
    const blocked = inbox.of(job).filter((drift) => drift.run === run && drift.action === 'blocked');
    const { changed, ships: used = [] } = runs.get(job, runId)?.state ?? {};
    const confinement = terms.confinementOfCaller(call, call.job ? job : {});
    const named = (call.job && jobs.modeOf(job) === 'enforce' && approved?.mandate.ships) || [];
    return {
      job: job.name,
      mode: call.job ? jobs.modeOf(job) : 'enforce',
      version: approved?.version ?? null,
      sha256: approved?.sha256 ?? null,
      mandate: approved?.text ?? null,
      files_changed_this_run: changed?.size ?? 0,
      confined: isConfined(confinement),
      confinement: confinementText(confinement),
      named_ships: named.map(({ name, perRun }) => ({
        name,
        per_run: perRun,
        left_this_run: Math.max(0, perRun - used.filter((each) => each === name).length),
      })),
      blocked_this_run: blocked.map(({ id, shape, violations }) => ({
        id,
        call: shape.summary,
        reasons: violations.map(({ message }) => message),
      })),
    };
  }

  return {
    list: () => [
      { name: STATUS_TOOL, description: DESCRIPTION, parameters: { type: 'object', properties: {} } },
    ],
    resolve(tool, input) {
      if (tool !== STATUS_TOOL) return undefined;
      return {
        tool,
        input,
        harmless: true,
        run: async ({ call }) => ({ outcome: 'ok', result: statusOf(call) }),
      };
    },
  };
}
