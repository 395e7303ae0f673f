// A card's sentence as a table writes it: `Merges {pull request $1|a pull request}`.
//
//   $1 … $9   an operand, counted from the end of the subcommand. $$ is the last one
//   $* $2*    all of the operands, or those from the second on
//   $--name   the value of that option
//   $0        the program and its subcommand
//   $@ $>     the whole command, and the command that it starts
//   {a|b}     the first choice whose values are all known, or else nothing

const PLACEHOLDER = /\$(\d\*?|[*@>$]|--?[a-z][\w-]*)/gi;
const CHOICES = /\{([^{}]*)\}/g;

export function problemInSentence(written: string): string | undefined {
  if (/[{}]/.test(written.replace(CHOICES, '')))
    return 'Its braces do not pair up. Write choices like {the app $1|an app}';
  const unknown = /\$\S*/.exec(written.replace(PLACEHOLDER, ''))?.[0];
  return (
    unknown &&
    `"${unknown}" stands for nothing. Use $1 for an operand, $* for all of them, or $--name for an option`
  );
}

export const placeholdersIn = (written: string): string[] =>
  [...written.matchAll(PLACEHOLDER)].map(([, name = '']) => name);

/** Undefined when a value outside braces is not known. */
export function fillSentence(
  written: string,
  valueOf: (placeholder: string) => string | undefined,
): string | undefined {
  const isComplete = (text: string): boolean => placeholdersIn(text).every((name) => valueOf(name));
  const chosen = written.replace(CHOICES, (_, choices: string) => choices.split('|').find(isComplete) ?? '');
  if (!isComplete(chosen)) return undefined;
  return chosen
    .replace(/ +(?=[ ),]|$)/g, '')
    .replace(PLACEHOLDER, (_, name: string) => valueOf(name) ?? '')
    .trim();
}
