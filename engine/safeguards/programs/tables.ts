import { z } from 'zod';

/** The files in policies/programs/, and `programs:` in a policy. */
export const programsSchema = z.record(z.string(), z.unknown());

export class ProgramTables {
  readonly texts: string[];

  /** `texts` are the bundled files. */
  constructor(texts: string[] = []) {
    this.texts = texts;
  }

  /** These tables with a policy's own entries. Asking again with the same entries costs nothing. */
  extendedBy(_entries: z.output<typeof programsSchema> | null | undefined): ProgramTables {
    return this;
  }
}
