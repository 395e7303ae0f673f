// `mandate_status`: what the calling job may do, so that it can finish the part that is allowed.
import type { Call } from '../../../engine/call.ts';
import type { JsonObject } from '../../../engine/json.ts';
import type { ToolSource } from '../../gate/ports.ts';
import { redactText } from '../../../engine/text/redact.ts';
import { STATUS_TOOL, type Keeper } from './enforcer.ts';
import { modeOf, type Parts } from './parts.ts';

const DESCRIPTION =
  'Shows the mandate that this job or chat is held to, and the calls of this run that were blocked. ' +
  'Use it after a call is blocked, to finish the part of the job that is allowed.';

function statusOf(parts: Parts, keeper: Keeper, call: Call): JsonObject {
  const binding = call.remote ? undefined : keeper.bindingOf(call);
  if (!binding) return { job: null, note: 'No mandate applies to this session.' };
  const { job, runId, isChat } = binding;
  if (job.profile !== call.profile)
    return { job: null, note: 'This subagent is held to the mandate of the job that started it.' };
  const approved = parts.versions.approved(job);
  const run = redactText(runId);
  const blocked = parts.inbox.of(job).filter((drift) => drift.run === run && drift.action === 'blocked');
  return {
    job: job.name,
    mode: isChat ? 'enforce' : modeOf(parts, job),
    version: approved?.version ?? null,
    sha256: approved?.sha256 ?? null,
    mandate: approved?.text ?? null,
    files_changed_this_run: parts.runs.get(job, runId)?.state.changed.size ?? 0,
    blocked_this_run: blocked.map(({ id, shape, violations }) => ({
      id,
      call: shape.summary,
      reasons: violations.map(({ message }) => message),
    })),
  };
}

export function statusTool(parts: Parts, keeper: Keeper): ToolSource {
  return {
    list: () => [
      { name: STATUS_TOOL, description: DESCRIPTION, parameters: { type: 'object', properties: {} } },
    ],
    resolve: (tool, input) =>
      tool === STATUS_TOOL
        ? {
            tool,
            input,
            harmless: true,
            run: async ({ call }) => ({ outcome: 'ok', result: statusOf(parts, keeper, call) }),
          }
        : undefined,
  };
}
