// Text that the analysis has worked out, such as what a substitution prints, and that the command does not spell out.
// A mandate approves such a command as a whole, so it judges only the paths and addresses that are spelt out.

/** With more words than this, everything counts as worked out. */
const MOST_WORDS = 256;

const holdsOneOf = (words: Set<string>, text: string): boolean =>
  words.size > MOST_WORDS || words.values().some((word) => text.includes(word));

export class Deductions {
  /** The variables that have been given such text. */
  readonly variables = new Set<string>();
  /** The folders that the shell has entered by such text. */
  readonly folders = new Set<string>();
  /** Grows with each addition, so that a caller can tell whether an expansion made one. */
  count = 0;
  /** What was worked out for the command that is being recorded, and those of its words that were not. */
  private command = { words: new Set<string>(), spelled: new Set<string>() };

  add(texts: string[]): void {
    const { words } = this.command;
    this.count++;
    for (const text of texts.slice(0, MOST_WORDS + 1)) {
      if (words.size > MOST_WORDS) return;
      for (const [word] of text.matchAll(/[^\s\0]+/g).take(MOST_WORDS + 1)) words.add(word);
    }
  }

  addSpelled(words: string[]): void {
    for (const word of words) this.command.spelled.add(word);
  }

  /** Forgets afterwards what `action` adds. With `inherits`, it starts from the words of the command that started it. */
  forCommand<Result>(inherits: boolean, action: () => Result): Result {
    const outer = this.command;
    this.command = { words: new Set(inherits ? outer.words : []), spelled: new Set() };
    try {
      return action();
    } finally {
      this.command = outer;
    }
  }

  /** Whether a path or an address may have been made from such text. */
  areIn(text: string, folder = ''): boolean {
    const { words, spelled } = this.command;
    if (holdsOneOf(this.folders, text.startsWith('/') ? text : folder)) return true;
    return text !== folder && !spelled.has(text) && holdsOneOf(words, text);
  }
}
