// Sorts a program's arguments into words and options, knowing only some of the options that take a value.

export interface Word {
  text: string;
  /** Its place among the arguments. */
  at: number;
  /** It follows an option that no table lists, so it may be that option's value. */
  mayBeValue: boolean;
}

/** An option, or a setting such as `ENV=prod` before or after the program. */
export interface GivenOption {
  name: string;
  value?: string;
  /** The word after an option that no table lists. */
  next?: string;
}

export interface CommandWords {
  program: string;
  args: string[];
  words: Word[];
  options: GivenOption[];
}

export interface KnownOptions {
  /** Those that take a value. */
  options: ReadonlySet<string>;
  /** Those that take none. */
  flags: ReadonlySet<string>;
  options_first: boolean;
}

const LONGEST_CLUSTER = 8;
const SETTING = /^([A-Za-z_][\w.-]{0,63})=/;

/** `-af` may be two options, or one as in `-json`, so both readings are kept. */
function lettersOf(word: string, takesValue: (name: string) => boolean): GivenOption[] {
  const letters: GivenOption[] = [];
  for (let at = 1; at < word.length && at <= LONGEST_CLUSTER; at++) {
    const name = `-${word[at]}`;
    if (takesValue(name)) return [...letters, { name, value: word.slice(at + 1).replace(/^=/, '') }];
    letters.push({ name });
  }
  return /^-[a-z\d]+$/i.test(word) ? letters : [];
}

/** `own` are this program's options, and `usual` those that mean the same in most programs. */
export function readWords(
  args: string[],
  own: KnownOptions | undefined,
  usual: KnownOptions,
): Pick<CommandWords, 'words' | 'options'> {
  const words: Word[] = [];
  const options: GivenOption[] = [];
  let unlisted: GivenOption | undefined;
  let optionsEnded = false;
  for (let at = 0; at < args.length; at++) {
    const text = args[at] ?? '';
    const before = unlisted;
    unlisted = undefined;
    const setting = SETTING.exec(text)?.[1];
    if (text === '--' && !optionsEnded) optionsEnded = true;
    else if (setting) options.push({ name: setting, value: text.slice(setting.length + 1) });
    else if (optionsEnded || text === '-' || !text.startsWith('-')) {
      if (before) before.next = text;
      optionsEnded ||= own?.options_first ?? false;
      // `cargo +nightly publish` chooses a toolchain with a plus sign.
      words.push({ text, at, mayBeValue: before !== undefined || /^\+[a-z\d]/.test(text) });
    } else {
      const name = text.split('=', 1)[0] ?? '';
      const known = own?.options.has(name) || own?.flags.has(name) ? own : usual;
      const takesValue = known.options.has(name);
      const isCluster = !takesValue && !known.flags.has(name) && name.length > 2 && !name.startsWith('--');
      const letters = isCluster ? lettersOf(text, (letter) => own?.options.has(letter) ?? false) : [];
      const last = letters.at(-1);
      const option: GivenOption = { name };
      if (name !== text) option.value = text.slice(name.length + 1);
      else if (takesValue) option.value = args[++at] ?? '';
      else if (last?.value === '') last.value = args[++at] ?? '';
      else if (last?.value === undefined && !known.flags.has(name)) unlisted = option;
      options.push(option, ...letters);
    }
  }
  return { words, options };
}

const SWITCHED_OFF = new Set(['false', 'no', 'none', 'never', 'off', '0']);

/** The option as it was last given, unless that switches it off, as `--push=false` and `--no-push` do. */
export function optionGiven({ options }: CommandWords, name: string): GivenOption | undefined {
  const opposite = `--no-${name.slice(2)}`;
  const last = options.findLast((option) => option.name === name || option.name === opposite);
  const isOff = SWITCHED_OFF.has(last?.value?.toLowerCase() ?? '') || last?.next === 'false';
  return last?.name === name && !isOff ? last : undefined;
}
