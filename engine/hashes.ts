// The hashes that say when two calls are the same. Receipts and grants store them, so they must never change.
import { hash } from 'node:crypto';
import { canonicalJson, type JsonObject } from './json.ts';

export function sha256(text: string | Uint8Array): string {
  return hash('sha256', text);
}

export function hashInput(tool: string, input: JsonObject): string {
  return sha256(JSON.stringify(tool.toLowerCase()) + canonicalJson(input));
}

/** What the founder approves: tool, input and folder. */
export function hashCall(inputHash: string, folder: string | undefined): string {
  return sha256(JSON.stringify([inputHash, folder]));
}

/** A receipt's `action_key`: role, tool, input and work order. */
export function actionKey(
  role: string | undefined,
  inputHash: string,
  workOrder: string | undefined,
): string {
  return `arcade:${sha256(JSON.stringify([role, inputHash, workOrder])).slice(0, 16)}`;
}
