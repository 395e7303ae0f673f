import type { Verb } from '../../../engine/call.ts';
import { classify } from '../../../engine/catalog/classify.ts';
import { afterAccepting, afterImport, compare, type Change } from '../../../engine/catalog/entries.ts';
import { searchTools } from '../../../engine/catalog/search.ts';
import { Refusal } from '../../../engine/errors.ts';
import { Catalog } from '../../../engine/policy/catalog.ts';
import { plural } from '../../../engine/text/visible.ts';
import type { Handlers } from '../../gate/command.ts';
import type { ImportPreview } from '../../protocol/catalog.ts';
import { filterInTurns, mapInTurns } from '../../system/yielding.ts';
import type { ArcadeAccess } from './access.ts';
import { catalogRows } from './catalog-rows.ts';
import { findRole, mayUse, rolesUsing } from './reach.ts';
import { uncountedMoneyTools } from './warnings.ts';

const describeChange = ({ tool, from, to }: Change): string => `${tool}: ${from} → ${to}`;

function readImport(text: string): Readonly<Record<string, Verb>> {
  const { verbs } = Catalog.parse(text.replace(/^\ufeff/, ''));
  const names = Object.keys(verbs);
  const odd = names.find((name) => !/^[^.\s]+\.\S+$/.test(name));
  if (names.length === 0) throw new Refusal('invalid_file', 'The file lists no tools under "verbs".');
  if (odd !== undefined) throw new Refusal('invalid_file', `"${odd}" is not a name like Gmail.SendEmail.`);
  return verbs;
}

export function catalogCommands(access: ArcadeAccess) {
  const { account, catalog } = access;

  function previewImport({ text }: { text: string }): ImportPreview {
    const [before, verbs] = [catalog.entries(), readImport(text)];
    return { tools: Object.keys(verbs).length, ...compare(before, afterImport(before, verbs)) };
  }

  return {
    'catalog.status': () => ({
      summary: catalog.summary(),
      progress: catalog.progress(),
      policyUses: access.currentPolicy().file.catalog ?? false,
      roles: [...access.currentPolicy().roles.keys()],
    }),
    async 'catalog.list'({ text, verb, role: roleName, uncounted, limit }) {
      const policy = access.currentPolicy();
      const role = roleName === undefined ? undefined : findRole(policy, roleName);
      const [all, money] = [await catalogRows(policy, catalog), uncountedMoneyTools(policy, catalog)];
      const matching = searchTools(all, text, 'all').filter(
        (row) => (!verb || row.verb === verb) && (!uncounted || money.has(row.name)),
      );
      const found = role ? await filterInTurns(matching, (row) => mayUse(policy, role, row.name)) : matching;
      const rows = await mapInTurns(found.slice(0, limit), (row) => ({
        ...row,
        roles: rolesUsing(policy, row.name),
        uncounted: money.has(row.name),
      }));
      return { rows, found: found.length, total: all.length, uncounted: money.size };
    },
    'catalog.tool': ({ name }) => catalog.record(name) ?? null,
    'catalog.classify': ({ tool, behavior }) => ({ tool, ...classify(tool, behavior) }),
    'catalog.sync'() {
      // Otherwise whoever ran the command could choose the verbs of new tools.
      if (account.usesCallersKey())
        throw new Refusal(
          'not_running',
          'Start Countersign first: a key from the environment counts only there.',
        );
      return catalog.sync();
    },
    'catalog.accept': {
      describe({ changes }) {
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
    },
    'catalog.previewImport': previewImport,
    'catalog.import': {
      describe(file) {
        const { tools, added, stricter, looser } = previewImport(file);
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
    },
  } satisfies Handlers;
}
