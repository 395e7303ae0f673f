import { z } from 'zod';
import type { Behavior, Classification } from '../../engine/catalog/classify.ts';
import type { Change } from '../../engine/catalog/entries.ts';
import { VERBS, type JsonObject } from './call.ts';

export type { Change };

export const search = z.strictObject({
  text: z.string().max(256).default(''),
  verb: z.enum(VERBS).optional(),
  role: z.string().optional(),
  uncounted: z.boolean().default(false),
  limit: z.number().int().positive().default(200),
});

export const byName = z.strictObject({ name: z.string() });
export const file = z.strictObject({ text: z.string() });

export const heldVerbs = z.strictObject({
  changes: z.array(z.object({ tool: z.string(), to: z.enum(VERBS) })),
});

export const tool = z.object({
  tool: z.string().max(1000),
  behavior: z
    .object({
      read_only: z.boolean().nullish(),
      destructive: z.boolean().nullish(),
      operations: z.array(z.string()).nullish(),
    })
    .nullish(),
});

export interface CatalogSummary {
  source: 'sync' | 'import';
  at: number;
  tools: number;
  toolkits: number;
  /** Looser verbs that wait for the founder. */
  held: Change[];
}

export interface CatalogUpdate extends CatalogSummary {
  added: number;
  stricter: number;
}

export interface CatalogStatus {
  summary?: CatalogSummary;
  /** Present while a sync runs. */
  progress?: { done: number; total: number };
  /** The policy's `catalog` key. */
  policyUses: boolean | string;
  roles: string[];
}

export type ToolVerb = { tool: string } & Classification;
export type CatalogRow = { name: string } & Classification;

/** `uncounted` tools seem to move money that no limit counts. */
export interface CatalogPage {
  rows: (CatalogRow & { roles: string[]; uncounted: boolean })[];
  found: number;
  total: number;
  uncounted: number;
}

export interface ImportPreview {
  tools: number;
  added: number;
  stricter: Change[];
  looser: Change[];
}

/** The sign-in that a tool needs. */
export interface Requirement {
  /** A vendor, such as `google`, unless `isInstance`. */
  provider: string;
  /** The tool names no vendor, only one configured provider, such as `arcade-xero`. */
  isInstance?: boolean;
  providerType: string;
  scopes: string[];
}

/** What is kept of Arcade's definition of a tool. One that is known only from a policy or a file has just a name. */
export interface ToolRecord {
  name: string;
  description?: string;
  /** A JSON Schema. */
  parameters?: { type: 'object'; properties: JsonObject; required: string[] };
  behavior?: Behavior;
  signIn?: Requirement;
  /** Secrets that the tool needs, and that the Arcade project did not have when this was fetched. */
  missingSecrets?: string[];
}
