import { wordsOf } from './classify.ts';

interface Searchable {
  name: string;
  description?: string;
}

/** Best first: a word in the name counts for more than one in the description. */
export function searchTools<Tool extends Searchable>(
  tools: Tool[],
  query: string,
  match: 'all' | 'any',
): Tool[] {
  const words = wordsOf(query).slice(0, 12);
  if (words.length === 0) return tools;
  return tools
    .flatMap((tool) => {
      const [name, description] = [tool.name.toLowerCase(), tool.description?.toLowerCase()];
      const scores = words.map((word): number =>
        name.includes(word) ? 3 : description?.includes(word) ? 1 : 0,
      );
      const isFound = match === 'all' ? scores.every(Boolean) : scores.some(Boolean);
      return isFound ? [{ tool, score: scores.reduce((sum, score) => sum + score) }] : [];
    })
    .sort((first, second) => second.score - first.score || first.tool.name.length - second.tool.name.length)
    .map(({ tool }) => tool);
}
