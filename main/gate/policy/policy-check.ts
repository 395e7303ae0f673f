// Checks a policy's text from facts that are plain data, so that a long one can be checked on another thread.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Verb } from '../../../engine/call.ts';
import type { JsonObject } from '../../../engine/json.ts';
import { Catalog } from '../../../engine/policy/catalog.ts';
import type { HostSpelling } from '../../../engine/policy/host-tools.ts';
import { loadPolicy, policyFrom, type LoadedPolicy, type LoadOptions } from '../../../engine/policy/load.ts';
import { policySchema } from '../../../engine/policy/schema.ts';
import type { Problem } from '../../../engine/text/problem.ts';
import { readTextFile } from '../../system/files.ts';
import { policyDiff, type CatalogFile } from './policy-diff.ts';

export interface CheckFacts {
  localToolkits: string[];
  hosts: HostSpelling[];
  /** The catalog file that was stored with the accepted text. */
  storedCatalog?: CatalogFile;
  /** Where a relative path to a catalog file starts. Absent for the accepted text, whose catalog is the stored one. */
  folder?: string;
  tolerated?: Problem[];
}

/** `diff` is from the accepted policy, once it has been worked out. */
export type CheckedPolicy = LoadedPolicy & { catalog?: CatalogFile; diff?: string };

export function readCatalogFile(
  path: string,
  { storedCatalog: stored, folder }: Partial<CheckFacts>,
): CatalogFile {
  if (folder === undefined) return stored ?? { path, text: '' };
  const file = resolve(folder, path);
  // After `init` the file may be outside the data folder, so the stored copy stands in for one that is missing.
  return stored?.path === path && !existsSync(file) ? stored : { path, text: readTextFile(file) };
}

export function checkPolicy(text: string, facts: CheckFacts, synced: Catalog | undefined): CheckedPolicy {
  let catalog: CatalogFile | undefined;
  const readCatalog = (path: string): string => (catalog = readCatalogFile(path, facts)).text;
  return {
    ...loadPolicy(text, { ...facts, synced, readCatalog, accepted: facts.folder === undefined }),
    catalog,
  };
}

/** A compiled policy cannot cross between threads. Its rules, which are what makes one long, can. */
export function checkToSend(
  text: string,
  facts: CheckFacts,
  verbs?: Record<string, Verb>,
  accepted?: string,
) {
  const checked = checkPolicy(text, facts, verbs && new Catalog(verbs));
  if (!checked.ok) return checked;
  const { policy, data, ...rest } = checked;
  const before = accepted === undefined ? undefined : { text: accepted, catalog: facts.storedCatalog };
  const diff = policyDiff(before, { text, catalog: checked.catalog });
  return { ...rest, data: { ...(data as JsonObject), rules: null }, rules: policy.file.rules, diff };
}

export function fromSent(sent: ReturnType<typeof checkToSend>, options: LoadOptions): CheckedPolicy {
  if (!sent.ok) return sent;
  const { rules, ...rest } = sent;
  const readCatalog = (): string => sent.catalog?.text ?? '';
  return {
    ...rest,
    policy: policyFrom({ ...policySchema.parse(sent.data), rules }, { ...options, readCatalog }),
  };
}
