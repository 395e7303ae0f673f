import type { CallRequest, ClaimRequest, Denial } from '../../../engine/call.ts';
import { Refusal } from '../../../engine/errors.ts';
import type { JsonObject } from '../../../engine/json.ts';
import type { Policy } from '../../../engine/policy/policy.ts';
import type { ResolvedTool, ToolSource } from '../ports.ts';
import type { Receipt } from '../../protocol/receipt.ts';
import { redact } from '../../../engine/text/redact.ts';
import { folderOf } from './folder.ts';
import { actionKey, hashCall, hashInput, recordedText, type Badge, type Understood } from './judged.ts';
import type { Lineage } from './lineage.ts';
import { OpenCall } from './open-call.ts';
import type { QueuedCall } from './queue.ts';

const differs = (): Refusal => new Refusal('conflict', 'That call_id belongs to a different call.');

function hasFolder(known: OpenCall | Receipt, { inputHash, folder }: Understood): boolean {
  if (known instanceof OpenCall) return known.judged.folder === folder;
  if (known.call_hash) return known.call_hash === hashCall(inputHash, folder);
  return known.cwd === undefined || known.cwd === recordedText(folder);
}

/** Turns a request into the call that it means: the tool inside a wrapper, the job behind a subagent, the role. */
export class Understanding {
  readonly #lineage: Lineage;
  readonly #policy: () => Policy;
  readonly #sources: () => ToolSource[];

  constructor(policy: () => Policy, sources: () => ToolSource[], lineage: Lineage) {
    this.#lineage = lineage;
    this.#policy = policy;
    this.#sources = sources;
  }

  #resolve(spelling: string, input: JsonObject): ResolvedTool | Denial {
    const policy = this.#policy();
    const name = policy.canonicalTool(spelling);
    for (const source of this.#sources()) {
      const resolved = source.resolve(name, input);
      if (!resolved) continue;
      return 'code' in resolved || resolved.defaults
        ? resolved
        : { ...resolved, tool: policy.canonicalTool(resolved.tool) };
    }
    return { tool: name, input };
  }

  read(badge: Badge, request: CallRequest): { understood: Understood; denial?: Denial } {
    const resolved = this.#resolve(request.tool, request.input);
    return 'code' in resolved
      ? { understood: this.asSpelt(badge, request), denial: resolved }
      : { understood: this.#understand(badge, request, resolved) };
  }

  asSpelt(badge: Badge, request: CallRequest): Understood {
    return this.#understand(badge, request, { tool: request.tool, input: request.input });
  }

  #understand(badge: Badge, request: CallRequest, tool: ResolvedTool): Understood {
    const policy = this.#policy();
    const place = this.#lineage.place(badge.profile, request);
    const onBehalfOf = tool.onBehalfOf ?? request.on_behalf_of;
    const ownRole = policy.roleOf(badge.profile);
    return {
      badge,
      request,
      tool,
      role: onBehalfOf === undefined ? ownRole : policy.roles.get(onBehalfOf),
      via: onBehalfOf === undefined ? undefined : ownRole?.name,
      inputHash: hashInput(tool.tool, tool.input),
      folder: folderOf(tool, request.cwd),
      call: {
        id: request.call_id,
        profile: badge.profile,
        remote: badge.remote,
        tool: tool.tool,
        input: tool.input,
        wrapper: tool.tool === request.tool ? undefined : request.tool,
        origin: place.origin,
        unattended: place.unattended,
        job: place.job,
        workOrder: tool.workOrder ?? place.workOrder,
        cwd: request.cwd,
        sessionId: request.session_id,
        rootSessionId: place.rootSessionId,
        onBehalfOf,
        action: tool.action ?? { kind: 'unknown' },
        inputHash: hashInput(tool.tool, tool.input),
      },
    };
  }

  /** The request with what it inherited written in, since it may wait longer than its session is remembered. */
  selfContained({ badge, request, call }: Understood): QueuedCall {
    return {
      badge,
      request: { ...request, job: call.job, work_order: call.workOrder },
      input: redact(call.input),
    };
  }

  requireSame(known: OpenCall | Receipt, understood: Understood): void {
    const { inputHash, call } = understood;
    const receipt = known instanceof OpenCall ? known.receipt : known;
    if (receipt.erased)
      throw new Refusal('conflict', 'That call_id has been used, and its input was erased.');
    const isSame =
      this.#hasInput(known, inputHash, call.workOrder) &&
      receipt.work_order === recordedText(call.workOrder) &&
      (call.onBehalfOf === undefined
        ? receipt.via === undefined
        : !receipt.role || receipt.role === call.onBehalfOf) &&
      hasFolder(known, understood);
    if (!isSame) throw differs();
  }

  requireSameClaim(known: OpenCall | Receipt, badge: Badge, claim: ClaimRequest): void {
    const { understood } = this.read(badge, { call_id: '', ...claim });
    if (
      !this.#hasInput(known, understood.inputHash, known instanceof OpenCall ? undefined : known.work_order)
    )
      throw differs();
    if (claim.cwd !== undefined && !hasFolder(known, understood))
      throw new Refusal('conflict', 'The call was decided on for another folder. Ask again.');
  }

  #hasInput(known: OpenCall | Receipt, inputHash: string, workOrder: string | undefined): boolean {
    if (known instanceof OpenCall) return known.judged.inputHash === inputHash;
    return known.action_key === actionKey(known.role, inputHash, workOrder);
  }
}
