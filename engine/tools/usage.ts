// A usage line, such as `orders [--pair {pair}]`: fixed words, `{inputs}` and `[optional groups]`.

/** One argument: fixed text, an input's value, or both, as in `--pair={pair}`. */
interface UsageWord {
  text: string;
  input?: string;
}

interface WordGroup {
  words: UsageWord[];
  /** Left out when one of its inputs is absent. */
  optional: boolean;
}

export type Usage = WordGroup[];

const TOKEN = /[[\]]|(?:"[^"]*"|'[^']*'|[^\s[\]"'])+|["']/g;
const WITH_INPUT = /^(-[\w-]+=)?\{(\w+)\}$/;
const QUOTED = /"([^"]*)"|'([^']*)'/g;

function parseWord(token: string): UsageWord {
  const [, prefix = '', input] = WITH_INPUT.exec(token) ?? [];
  if (input) return { text: prefix, input };
  const unquoted = token.replace(QUOTED, '');
  if (/["']/.test(unquoted)) throw new Error('A quote is never closed');
  if (/[{}]/.test(unquoted) || /^["']\{\w+\}["']$/.test(token)) {
    throw new Error(`In ${token}, an input must be a whole word without quotes, or follow "--flag="`);
  }
  if (/^(?:[|;&<>]|&&|\|\||\d?>>?)$/.test(token)) {
    throw new Error(`No shell runs this line, so ${token} would be an argument. Quote it if you mean that`);
  }
  return { text: token.replace(QUOTED, '$1$2') };
}

/** Throws an error that says what is wrong with the line. */
export function parseUsage(line: string): Usage {
  const usage: Usage = [];
  let open: WordGroup | undefined;
  for (const [token] of line.matchAll(TOKEN)) {
    if (token === '[') {
      if (open) throw new Error('Brackets cannot nest');
      open = { words: [], optional: true };
      usage.push(open);
    } else if (token === ']') {
      if (!open) throw new Error('A "]" has no "["');
      if (inputsOf([open]).length === 0) throw new Error('Brackets must hold an {input}');
      open = undefined;
    } else if (open) open.words.push(parseWord(token));
    else usage.push({ words: [parseWord(token)], optional: false });
  }
  if (open) throw new Error('A "[" is never closed');
  return usage;
}

export function inputsOf(usage: Usage): string[] {
  return usage.flatMap(({ words }) => words.flatMap(({ input }) => input ?? []));
}

/** Argument text by input name. A switch that is on is `true`: it keeps its group, and adds no word. */
export type Values = ReadonlyMap<string, string | true>;

export function presentGroups(usage: Usage, values: Values): Usage {
  return usage.filter((group) => inputsOf([group]).every((input) => values.has(input)));
}

export function fillUsage(usage: Usage, values: Values): string[] {
  return presentGroups(usage, values).flatMap(({ words }) =>
    words.flatMap(({ text, input }) => {
      const value = input === undefined ? '' : values.get(input);
      return typeof value === 'string' ? text + value : [];
    }),
  );
}

const PLACEHOLDER = /\{(\w+)\}/g;

export function inputsOfSentence(sentence: string): string[] {
  return [...sentence.matchAll(PLACEHOLDER)].map(([, input = '']) => input);
}

/** The same notation in prose, for a card's first line. */
export function fillSentence(sentence: string, values: Values): string {
  return sentence
    .replace(/\[([^\]]*)\]/g, (_, group: string) =>
      inputsOfSentence(group).every((input) => values.has(input)) ? group : '',
    )
    .replace(PLACEHOLDER, (_, input: string) => {
      const value = values.get(input);
      return typeof value === 'string' ? value : '';
    });
}
