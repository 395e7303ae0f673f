// A watched command may be answered with a `run_input` that shows which hosts its programs contact. Unlike a confined
// one, it runs just as well without.
import type { CallAnswer } from '../../../engine/call.ts';
import { changesWithProxy } from '../../../engine/confinement/watching.ts';
import type { JsonObject } from '../../../engine/json.ts';
import type { Receipt } from '../../protocol/receipt.ts';
import { logError } from '../../system/log.ts';
import type { GateExtensions } from '../ports.ts';
import type { DecidedCall } from './call-receipt.ts';

export function admitWatched(
  { badge, call, request: { input }, verdict, report, confined }: DecidedCall,
  { id: receiptId }: Receipt,
  { mandates, confiner, machines }: GateExtensions,
): void {
  const command = call.action.kind === 'shell' ? call.action.command : undefined;
  if (!call.canConfine || confined || verdict.kind === 'deny' || !verdict.mandate || !report) return;
  if (command === undefined || command !== input.command || process.platform === 'win32') return;
  // Watching never blocks a call, even when it fails.
  try {
    const listener = !changesWithProxy(command, input, report) && mandates.listenerFor(call, verdict.mandate);
    if (listener)
      confiner.watch({ receiptId, input, command, report, machine: machines.of(badge), listener });
  } catch (error) {
    logError(error);
  }
}

export const withWatchedInput = (answer: CallAnswer, input: JsonObject | undefined): CallAnswer =>
  input && answer.state !== 'waiting' ? { ...answer, run_input: input, run_input_optional: true } : answer;
