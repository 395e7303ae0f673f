// How a rule spells a command's words.
import { quote } from '../text/words.ts';

/** Options whose value is a message: it is new every time, and never stored. */
const MESSAGE_OPTIONS: [command: RegExp, option: RegExp][] = [
  [/^git (?:commit|tag|stash)\b/, /^(?:-a?m|--message)$/],
  [/^(?:gh|glab) (?:issue|pr|mr|release)\b/, /^(?:--body|--title|--notes|--comment|--description)$/],
];

/** The spelling of the word at `index`, if it is a message. */
export function messageAt(argv: string[], index: number): string | undefined {
  if (!/^(?:git|gh|glab)$/.test(argv[0] ?? '')) return undefined;
  const takesMessage = MESSAGE_OPTIONS.find(([command]) => command.test(`${argv[0]} ${argv[1]}`))?.[1];
  const [option = '', value] = argv[index]?.split('=', 2) ?? [];
  if (takesMessage?.test(argv[index - 1] ?? '')) return '<text>';
  return value !== undefined && takesMessage?.test(option) ? `${option}=<text>` : undefined;
}

/** Each word quoted for a shell, with messages as `<text>`. `wildcards` gives the pattern that a word came from. */
export function spell(argv: string[], wildcards: Map<string, string>): string[] {
  return argv.flatMap((word, index) => {
    const message = messageAt(argv, index);
    if (message) return message;
    // A matched name that starts with a dash would be taken for an option, so it stays in sight.
    const wildcard = word.startsWith('-') ? undefined : wildcards.get(word);
    if (wildcard === undefined) return quote(word);
    return wildcards.get(argv[index - 1] ?? '') === wildcard ? [] : quote(wildcard);
  });
}
