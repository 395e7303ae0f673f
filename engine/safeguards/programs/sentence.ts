// A card's sentence as a table writes it: `Merges {pull request $1|a pull request}`.
//
//   $1 … $9   an operand, counted from the end of the subcommand
//   $*        all of the operands
//   $@        the arguments as they were given
//   $0        the program and its subcommand
//   $--name   the value of that option
//   {a|b}     the first choice whose values are all there, or else nothing

const PLACEHOLDER = /\$([\d*@]|--?[a-z][\w-]*)/gi;
const CHOICES = /\{([^{}]*)\}/g;

export function problemInSentence(written: string): string | undefined {
  if (/[{}]/.test(written.replace(CHOICES, '')))
    return 'Its braces do not pair up. Write choices like {the app $1|an app}';
  const unknown = /\$\S*/.exec(written.replace(PLACEHOLDER, ''))?.[0];
  return unknown && `"${unknown}" stands for nothing. Use $1 to $9, $*, $@, $0 or an option, like $--name`;
}

export const placeholdersIn = (written: string): string[] =>
  [...written.matchAll(PLACEHOLDER)].map(([, name = '']) => name);

export function fillSentence(written: string, valueOf: (placeholder: string) => string | undefined): string {
  const isComplete = (choice: string): boolean => placeholdersIn(choice).every((name) => valueOf(name));
  return written
    .replace(CHOICES, (_, choices: string) => choices.split('|').find(isComplete) ?? '')
    .replace(PLACEHOLDER, (_, name: string) => valueOf(name) ?? '')
    .replace(/\s+/g, ' ')
    .trim();
}
