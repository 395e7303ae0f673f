import { z } from 'zod';
import { VERBS, type Verb } from '../call.ts';
import { toolkitName } from '../catalog/entries.ts';
import { Refusal } from '../errors.ts';
import { parseObject } from '../json.ts';

const catalogFile = z.object({
  built: z.string().nullish(),
  toolkits: z.record(z.string(), z.unknown()).nullish(),
  verbs: z.record(z.string(), z.string().toLowerCase().pipe(z.enum(VERBS))),
});

/** A verb for each Arcade tool. Look-ups ignore letter case. */
export class Catalog {
  /** By qualified name, as Arcade spells it. */
  readonly verbs: Readonly<Record<string, Verb>>;
  readonly #tools = new Map<string, { name: string; verb: Verb }>();
  readonly #toolkits = new Map<string, string>();
  #byToolkit?: Map<string, [name: string, verb: Verb][]>;

  constructor(verbs: Record<string, Verb>, toolkits: string[] = []) {
    this.verbs = verbs;
    for (const toolkit of toolkits) this.#toolkits.set(toolkit.toLowerCase(), toolkit);
    for (const [name, verb] of Object.entries(verbs)) {
      const toolkit = toolkitName(name);
      this.#tools.set(name.toLowerCase(), { name, verb });
      this.#toolkits.set(toolkit.toLowerCase(), toolkit);
    }
  }

  /** Reads the arcade_verbs.json shape. */
  static parse(text: string): Catalog {
    const result = catalogFile.safeParse(parseObject(text));
    if (result.success) return new Catalog(result.data.verbs, Object.keys(result.data.toolkits ?? {}));
    const place = result.error.issues[0]?.path.join(' → ');
    throw new Refusal(
      'invalid_file',
      `A catalog is JSON like {"verbs": {"Gmail.SendEmail": "ship"}}, but ${place ? `${place} is wrong` : 'this is not a JSON object'}.`,
    );
  }

  tool(name: string): { name: string; verb: Verb } | undefined {
    const lower = name.toLowerCase();
    // `Gmail.Send_Email` must not pass for a new tool and be classed by its name.
    return this.#tools.get(lower) ?? this.#tools.get(lower.replace(/[_-]/g, ''));
  }

  /** The toolkit's name as Arcade spells it. */
  toolkit(name: string): string | undefined {
    return this.#toolkits.get(name.toLowerCase());
  }

  /** A toolkit's tools. They are grouped on first use, because a company's spec asks about hundreds of toolkits. */
  toolsOf(toolkit: string): [name: string, verb: Verb][] {
    this.#byToolkit ??= Map.groupBy(Object.entries(this.verbs), ([tool]) => toolkitName(tool).toLowerCase());
    return this.#byToolkit.get(toolkit.toLowerCase()) ?? [];
  }

  get toolkits(): string[] {
    return [...this.#toolkits.values()].sort();
  }
}
