import type { Json } from '../../engine/json.ts';
import type { Receipt } from './receipt.ts';

/** The answer of `POST /v1/calls/ID/execute`. */
export interface ExecuteAnswer {
  outcome: string;
  result?: Json;
  error?: string;
  receipt: Receipt;
}
