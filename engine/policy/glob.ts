export type Glob = (text: string) => boolean;

export function hasWildcard(pattern: string): boolean {
  return /[*?[]/.test(pattern);
}

/** The pattern that matches `text` alone. */
export const escapeWildcards = (text: string): string => text.replace(/[*?[]/g, '[$&]');

const literal = (character: string): string => `\\u{${character.codePointAt(0)?.toString(16)}}`;

function characterClass(body: string): string {
  const negated = body.startsWith('!');
  const members = [...body.slice(negated ? 1 : 0).matchAll(/(.)-(.)|./gsu)].map(([whole, low, high]) => {
    if (low === undefined || high === undefined) return literal(whole);
    return (low.codePointAt(0) ?? 0) <= (high.codePointAt(0) ?? 0) ? `${literal(low)}-${literal(high)}` : '';
  });
  return `[${negated ? '^' : ''}${members.join('')}]`;
}

/** The fixed-length stretches between the stars, as regular expressions. */
function stretchesOf(pattern: string): string[] {
  const stretches = [''];
  for (const [token, body] of pattern.matchAll(/\[(!.[^\]]*|[^!][^\]]*)\]|./gsu)) {
    if (token === '*') stretches.push('');
    else if (body !== undefined) stretches[stretches.length - 1] += characterClass(body);
    else stretches[stretches.length - 1] += token === '?' ? '.' : literal(token);
  }
  return stretches;
}

/**
 * Python's fnmatchcase: `*`, `?`, `[a-z]` and `[!a]` over the whole text. Each stretch is found at its leftmost
 * place and never reconsidered, so no pattern can cause runaway matching.
 */
export function compileGlob(pattern: string): Glob {
  if (!hasWildcard(pattern)) return (text) => text === pattern;
  const steps = stretchesOf(pattern).flatMap((stretch, index, all) =>
    stretch ? new RegExp(stretch + (index === all.length - 1 ? '$' : ''), index ? 'gsu' : 'ysu') : [],
  );
  return (text) => {
    let position = 0;
    return steps.every((step) => {
      step.lastIndex = position;
      const found = step.test(text);
      position = step.lastIndex;
      return found;
    });
  };
}
