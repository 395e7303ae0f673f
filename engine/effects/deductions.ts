// Text that the analysis has worked out, such as what a substitution prints, and that the command does not spell out.

/** With more words than this, everything counts as worked out. */
const MOST_WORDS = 256;

export class Deductions {
  private readonly words = new Set<string>();

  add(texts: string[]): void {
    for (const text of texts.slice(0, MOST_WORDS + 1)) {
      if (this.words.size > MOST_WORDS) return;
      for (const [word] of text.matchAll(/[^\s\0]+/g).take(MOST_WORDS + 1)) this.words.add(word);
    }
  }

  /** Whether a path or an address may have been made from them. */
  areIn(text: string): boolean {
    return this.words.size > MOST_WORDS || this.words.values().some((word) => text.includes(word));
  }
}
