import type { Verb } from '../call.ts';
import type { JsonObject } from '../json.ts';

/** How to class a tool that no rule names. Only a rule with its exact name can loosen the verb, and with `alwaysCard` none can. */
export interface ToolDefaults {
  toolkit: string;
  verb: Verb;
  exit?: boolean;
  /** The input path that holds the amount. */
  amount?: string;
  /** A ship of this tool gets a card even from a role with `approval: mandate`, and no grant covers it. */
  alwaysCard?: boolean;
}

/** A tool as it is described to a model. */
export interface ToolListing {
  name: string;
  description: string;
  /** A JSON Schema. */
  parameters: JsonObject;
}
