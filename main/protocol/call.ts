// What an agent's host sends and is answered.
export {
  VERBS,
  type CallAnswer,
  type CallRequest,
  type Job,
  type Origin,
  type Verb,
} from '../../engine/call.ts';
export type { Json, JsonObject } from '../../engine/json.ts';
export type { ToolListing } from '../../engine/tools/tool.ts';
/** A tool's result keeps its numbers as the tool wrote them. */
export { numberText, parseExactJson } from '../../engine/exact-json.ts';
export { isObject, parseObject } from '../../engine/json.ts';
