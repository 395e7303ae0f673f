import { z } from 'zod';
import { VERBS, type Verb } from '../../../engine/call.ts';
import { afterAccepting, afterImport, compare, type Change } from '../../../engine/catalog/entries.ts';
import { searchTools } from '../../../engine/catalog/search.ts';
import { Refusal } from '../../../engine/errors.ts';
import { Catalog } from '../../../engine/policy/catalog.ts';
import { plural } from '../../../engine/text/visible.ts';
import { refuseAgents } from '../../gate/callers.ts';
import { command } from '../../gate/command.ts';
import { filterInTurns, mapInTurns } from '../../system/yielding.ts';
import type { ArcadeAccess } from './access.ts';
import { catalogRows } from './catalog-rows.ts';
import { findRole } from './connect.ts';
import { mayUse } from './reach.ts';

const describeChange = ({ tool, from, to }: Change): string => `${tool}: ${from} → ${to}`;

function readImport(text: string): Readonly<Record<string, Verb>> {
  const { verbs } = Catalog.parse(text.replace(/^\ufeff/, ''));
  const names = Object.keys(verbs);
  const odd = names.find((name) => !/^[^.\s]+\.\S+$/.test(name));
  if (names.length === 0) throw new Refusal('invalid_file', 'The file lists no tools under "verbs".');
  if (odd !== undefined) throw new Refusal('invalid_file', `"${odd}" is not a name like Gmail.SendEmail.`);
  return verbs;
}

export function catalogCommands(access: ArcadeAccess, moneyTools: () => Map<string, string[]>) {
  const { core, catalog } = access;
  const importInput = z.strictObject({ text: z.string() });
  const previewImport = (text: string): { tools: number } & ReturnType<typeof compare> => {
    const [before, verbs] = [catalog.entries(), readImport(text)];
    return { tools: Object.keys(verbs).length, ...compare(before, afterImport(before, verbs)) };
  };

  return {
    'catalog.status': command({
      access: 'local',
      input: z.strictObject({}),
      run: () => ({
        summary: catalog.summary,
        progress: catalog.progress,
        /** The policy's `catalog` key. */
        policyUses: core.policy.current.file.catalog ?? false,
        roles: [...core.policy.current.roles.keys()],
      }),
    }),

    'catalog.list': command({
      access: 'local',
      input: z.strictObject({
        text: z.string().max(256).default(''),
        verb: z.enum(VERBS).optional(),
        role: z.string().optional(),
        uncounted: z.boolean().default(false),
        limit: z.number().int().positive().default(200),
      }),
      async run({ text, verb, role: roleName, uncounted, limit }) {
        const policy = core.policy.current;
        const role = roleName === undefined ? undefined : findRole(policy, roleName);
        const [all, money] = [await catalogRows(policy, catalog), moneyTools()];
        const matching = searchTools(all, text, 'all').filter(
          (row) => (!verb || row.verb === verb) && (!uncounted || money.has(row.name)),
        );
        const found = role
          ? await filterInTurns(matching, (row) => mayUse(policy, role, row.name))
          : matching;
        const roles = [...policy.roles.values()];
        const rows = await mapInTurns(found.slice(0, limit), (row) => {
          const users = roles.filter((each) => mayUse(policy, each, row.name)).map(({ name }) => name);
          return { ...row, roles: users, uncounted: money.has(row.name) };
        });
        return { rows, found: found.length, total: all.length, uncounted: money.size };
      },
    }),

    'catalog.tool': command({
      access: 'read',
      input: z.strictObject({ name: z.string() }),
      run: ({ name }) => catalog.record(name) ?? null,
    }),

    'catalog.sync': command({
      access: 'local',
      input: z.strictObject({}),
      run(_, caller) {
        // With no app, the environment is the caller's own, and would let it choose the verbs of new tools.
        if (caller.kind !== 'founder' && !core.url && core.env.ARCADE_API_KEY) {
          throw new Refusal(
            'not_running',
            'Start Countersign first: a key from the environment counts only there.',
          );
        }
        return catalog.sync();
      },
    }),

    'catalog.accept': command({
      access: 'loosen',
      input: z.strictObject({ changes: z.array(z.object({ tool: z.string(), to: z.enum(VERBS) })) }),
      describe({ changes }, caller) {
        refuseAgents(caller);
        const entries = catalog.entries();
        const { looser } = compare(entries, afterAccepting(entries, changes));
        if (looser.length === 0)
          throw new Refusal('nothing_held', 'None of those verbs is waiting to be accepted.');
        return {
          title: `Loosen the verb of ${plural(looser.length, 'tool')}`,
          lines: looser.map(describeChange),
        };
      },
      run: ({ changes }) => catalog.save(afterAccepting(catalog.entries(), changes)),
    }),

    'catalog.previewImport': command({
      access: 'local',
      input: importInput,
      run: ({ text }) => previewImport(text),
    }),

    'catalog.import': command({
      access: 'loosen',
      input: importInput,
      describe({ text }, caller) {
        refuseAgents(caller);
        const { tools, added, stricter, looser } = previewImport(text);
        return {
          title: `Import a catalog of ${plural(tools, 'tool')}`,
          lines: [
            `${added} new, ${stricter.length} stricter, ${looser.length} looser.`,
            ...looser.map(describeChange),
          ],
          warnings: ['A tool that the file calls a look or a draft runs with no card.'],
        };
      },
      run: ({ text }) => catalog.save(afterImport(catalog.entries(), readImport(text)), 'import'),
    }),
  };
}
