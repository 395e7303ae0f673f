import { z } from 'zod';
import { policySchema } from './schema.ts';

/** For editors. It knows keys and types; `policy check` also knows what refers to what. */
export function policyJsonSchema(): object {
  return { title: 'Countersign policy', ...z.toJSONSchema(policySchema, { io: 'input', target: 'draft-7' }) };
}
