// Command tools: local programs that a definition turns into typed tools.
import { z } from 'zod';
import type { Problem } from '../../engine/text/problem.ts';
import type { ToolAccess, ToolUser } from '../../engine/tools/access.ts';
import type { Json, Verb } from './call.ts';

export type { ToolAccess, ToolUser };

export const LARGEST_DEFINITION = 512 * 1024;

export const definition = z.strictObject({ text: z.string().max(LARGEST_DEFINITION) });
/** `program` is the path that the founder was shown, so that accepting cannot pin another. */
export const reviewedDefinition = definition.extend({ program: z.string().optional() });
export const byToolkit = z.strictObject({ toolkit: z.string() });
/** The path of an offer, on the gate's machine. */
export const offeredFile = z.strictObject({ path: z.string() });

export interface ToolkitView {
  toolkit: string;
  text: string;
  program: string;
  installed: boolean;
  tools: (ToolAccess & { name: string; description: string; confirms: boolean })[];
}

/** A definition as it would be once accepted, with the text of the card that would ask for it. */
export type ToolkitPreview = ToolkitView & {
  title: string;
  lines: string[];
  diff: string;
  warnings: string[];
};

/** A definition on the gate's disk that is not the accepted one. */
export interface DefinitionOffer {
  kind: 'bundled' | 'new' | 'changed';
  path: string;
  text: string;
  problems: string[];
  toolkit?: string;
  /** Present when it can be accepted. */
  program?: string;
}

export type DefinitionListing = { folder: string; toolkits: ToolkitView[]; offers: DefinitionOffer[] };

export type CheckedFile = { ok: boolean; problems: Problem[]; tools: string[] };

/** The verbs with which each role may use any tool of the toolkit. */
export type ToolkitRoles = { toolkit: string; roles: { role: string; verbs: Verb[] }[] };

export type Jw3Status = Record<'positions' | 'risk', { result?: Json; error?: string }>;
