import type { JsonObject } from '../json.ts';

/** A tool as it is described to a model. */
export interface ToolListing {
  name: string;
  description: string;
  /** A JSON Schema. */
  parameters: JsonObject;
}
