import { z } from 'zod';
import type { JsonObject } from '../json.ts';
import { policySchema } from './schema.ts';

/** For editors. It knows keys and types; `policy check` also knows what refers to what. */
export function policyJsonSchema(): JsonObject {
  const schema = z.toJSONSchema(policySchema, { io: 'input', target: 'draft-7' });
  return { title: 'Countersign policy', ...(schema as JsonObject) };
}
