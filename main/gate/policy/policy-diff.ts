// The diff between two policies, each with the catalog file that it names.
import { Catalog } from '../../../engine/policy/catalog.ts';
import { textDiff } from '../../system/text-diff.ts';

export interface CatalogFile {
  path: string;
  text: string;
}

export interface PolicyFiles {
  text: string;
  catalog?: CatalogFile;
}

function verbLines(catalog?: CatalogFile): string {
  const verbs = catalog ? Object.entries(Catalog.parse(catalog.text).verbs) : [];
  return verbs
    .map(([tool, verb]) => `${tool}: ${verb}\n`)
    .sort()
    .join('');
}

export function policyDiff(before: PolicyFiles | undefined, { text, catalog }: PolicyFiles): string {
  const verbs =
    before?.catalog?.text === catalog?.text
      ? ''
      : textDiff(catalog?.path ?? 'catalog', verbLines(before?.catalog), verbLines(catalog));
  return textDiff('policy.yaml', before?.text ?? '', text) + verbs;
}
