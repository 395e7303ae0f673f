import { z } from 'zod';
import { Refusal } from '../../../engine/errors.ts';
import { command } from '../command.ts';
import type { Core } from '../core.ts';

const field = z.string().max(500).optional();

export const receiptFilter = z.object({
  kind: z.enum(['call', 'action']).optional(),
  text: field,
  work_order: field,
  profile: field,
  role: field,
  verb: field,
  decision: field,
  code: field,
  outcome: field,
  since: z.number().optional(),
  until: z.number().optional(),
});

export function receiptCommands({ receipts, doubts, events }: Core) {
  return {
    'receipts.list': command({
      access: 'read',
      input: z.object({
        filter: receiptFilter.default({}),
        before: z.int().optional(),
        after: z.int().optional(),
        limit: z.int().min(1).max(1000).default(100),
      }),
      run: ({ filter, ...page }, caller) =>
        receipts.page(caller.kind === 'badge' ? { ...filter, profile: caller.profile } : filter, page),
    }),
    'receipts.get': command({
      access: 'local',
      input: z.object({ id: z.string() }),
      run({ id }) {
        const receipt = receipts.get(id);
        if (!receipt) throw new Refusal('not_found', `There is no receipt ${id}.`);
        return { receipt, history: receipts.history(id) };
      },
    }),
    /** Calls that may have run. */
    'receipts.inDoubt': command({ access: 'local', input: z.object({}), run: () => doubts.list() }),
    'receipts.resolve': command({
      access: 'loosen',
      input: z.object({ id: z.string(), ran: z.boolean() }),
      describe({ id, ran }) {
        const receipt = receipts.get(id);
        if (!receipt) throw new Refusal('not_found', `There is no receipt ${id}.`);
        const lines = [`Receipt ${id}, from ${receipt.ts}, has the outcome ${receipt.outcome ?? 'none'}.`];
        return { title: `Record that ${receipt.tool} ${ran ? 'ran' : 'did not run'}`, lines };
      },
      run({ id, ran }) {
        const receipt = doubts.resolve(id, ran);
        events.changed('receipts', 'status', 'policy');
        return receipt;
      },
    }),
  };
}
