// What the bundled files and the founder's policy say about each program.
import { parse } from 'yaml';
import type { z } from 'zod';
import type { KnownOptions } from './command-words.ts';
import { compilePattern, type Pattern } from './pattern.ts';
import { CLASSES, commandsIn, entrySchema, namesIn } from './schema.ts';
import type { CommandClass, ProgramEntry, programsSchema } from './schema.ts';

export { programsSchema } from './schema.ts';

type Entries = z.output<typeof programsSchema>;

export interface CommandRule {
  pattern: Pattern;
  is: CommandClass;
  sentence?: string;
}

const PATTERN_KEYS = ['dry_run', 'local', 'starts', 'starts_inside', 'script', 'tasks'] as const;

export interface ProgramTable extends KnownOptions, Record<(typeof PATTERN_KEYS)[number], Pattern[]> {
  messages: ReadonlySet<string>;
  place?: string;
  otherwise?: CommandClass;
  /** The founder's, which are asked first. */
  ownRules: CommandRule[];
  rules: CommandRule[];
}

const GENERAL = '*';

const rulesIn = (entry: ProgramEntry): CommandRule[] =>
  CLASSES.flatMap((is) =>
    commandsIn(entry[is]).map(({ written, sentence }) => ({
      pattern: compilePattern(written),
      is,
      sentence,
    })),
  );

function compileTable(own: ProgramEntry[], bundled: ProgramEntry[]): ProgramTable {
  const entries = [...own, ...bundled];
  const names = (key: 'options' | 'flags' | 'messages') =>
    new Set(entries.flatMap((entry) => entry[key] ?? []).flatMap((list) => list.split(/[\s,]+/)));
  const patterns = PATTERN_KEYS.map((key) => [
    key,
    entries.flatMap((entry) => commandsIn(entry[key])).map(({ written }) => compilePattern(written)),
  ]);
  return {
    ...(Object.fromEntries(patterns) as Record<(typeof PATTERN_KEYS)[number], Pattern[]>),
    options: names('options').union(names('messages')),
    flags: names('flags'),
    messages: names('messages'),
    options_first: entries.some((entry) => entry.options_first),
    place: entries.find(({ place }) => place)?.place,
    otherwise: entries.find(({ otherwise }) => otherwise)?.otherwise,
    ownRules: own.flatMap(rulesIn),
    rules: bundled.flatMap(rulesIn),
  };
}

/** An entry is read only when its program is first run, since parsing every file would hold up the gate's first call. */
interface Source {
  names: string[];
  read: () => ProgramEntry;
}

/** Each entry starts with its names, at the start of a line. */
function sourcesIn(text: string): Source[] {
  return text.split(/^(?=[^\s#])/m).flatMap((block) => {
    const key = /^'?([^\s#'][^:'\n]*)'?:/.exec(block)?.[1];
    const read = (): ProgramEntry => entrySchema.parse(Object.values(parse(block) as object)[0]);
    return key === undefined ? [] : { names: namesIn(key), read };
  });
}

function byName(sources: Source[]): Map<string, Source[]> {
  const found = new Map<string, Source[]>();
  for (const source of sources)
    for (const name of source.names) found.set(name, [...(found.get(name) ?? []), source]);
  return found;
}

/** `python3.12` is `python`, `netlify-cli` is `netlify`, `composer.phar` is `composer`, and `mkfs.ext4` is `mkfs.*`. */
export const spellingsOf = (program: string): string[] => [
  program,
  program.replace(/(?:-cli|\.phar|\.bat|-?\d[\d.]{0,8})$/, ''),
  program.replace(/\..*/s, '.*'),
];

export class ProgramTables {
  private readonly bundled: Map<string, Source[]>;
  private readonly own: Map<string, Source[]>;
  private readonly compiled = new Map<string, ProgramTable>();
  private readonly extended = new WeakMap<Entries, ProgramTables>();

  /** `files` are the texts of the bundled files, or tables whose files these share. */
  constructor(files: string[] | ProgramTables = [], entries: Entries = {}) {
    this.bundled = Array.isArray(files) ? byName(files.flatMap(sourcesIn)) : files.bundled;
    this.own = byName(
      Object.entries(entries).map(([key, entry]) => ({ names: namesIn(key), read: () => entry })),
    );
  }

  /** These tables with a policy's own entries. Asking again with the same entries costs nothing. */
  extendedBy(entries: Entries | null | undefined): ProgramTables {
    if (!entries) return this;
    const tables = this.extended.get(entries) ?? new ProgramTables(this, entries);
    this.extended.set(entries, tables);
    return tables;
  }

  /** Undefined for a program that no table knows. */
  of(program: string): ProgramTable | undefined {
    const spellings = program === GENERAL ? [] : spellingsOf(program);
    const [own, bundled] = [this.own, this.bundled].map((names) => spellings.find((name) => names.has(name)));
    return (own ?? bundled) === undefined ? undefined : this.table(own, bundled);
  }

  knows(program: string): boolean {
    return this.of(program) !== undefined;
  }

  /** The words by which a command is judged when no table lists it. */
  get general(): ProgramTable {
    return this.table(GENERAL, GENERAL);
  }

  private table(own = '', bundled = ''): ProgramTable {
    const key = `${own} ${bundled}`;
    const read = (sources: Source[] = []): ProgramEntry[] => sources.map((source) => source.read());
    const table =
      this.compiled.get(key) ?? compileTable(read(this.own.get(own)), read(this.bundled.get(bundled)));
    this.compiled.set(key, table);
    return table;
  }
}
