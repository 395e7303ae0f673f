// Names and verbs for tools that cross the Model Context Protocol.
import { stricterVerb, type Verb } from '../call.ts';
import { classify, type Classification } from '../catalog/classify.ts';
import { isObject, sha256, type JsonObject } from '../json.ts';

/** What clients put in front of the names that `countersign mcp` offers. */
export const RELAY_PREFIX = 'mcp__countersign__';
/** Model providers allow 64 characters. */
const LONGEST_NAME = 64 - RELAY_PREFIX.length;
const HASH_LENGTH = 6;

/**
 * A name that every client accepts and none rewrites. A hash keeps names apart where they had to be cut,
 * or where `isTaken` says that another tool came to the same one.
 */
export function safeName(name: string, isTaken: (candidate: string) => boolean): string {
  const plain = name.replace(/\W/g, '_');
  if (plain.length <= LONGEST_NAME && !isTaken(plain)) return plain;
  return `${plain.slice(0, LONGEST_NAME - HASH_LENGTH - 1)}_${sha256(name).slice(0, HASH_LENGTH)}`;
}

/** The tool behind the name that Hermes or Claude Code gives to one of `countersign mcp`'s. */
export function relayedName(tool: string): string | undefined {
  return /^mcp__countersign(?:[_-][a-z\d]+)?__(\w+)$/i.exec(tool)?.[1];
}

function claimedVerb(annotations: JsonObject): Classification {
  if (annotations.destructiveHint === true)
    return { verb: 'ship', reason: 'Its server marks it as destructive.' };
  const verb: Verb = annotations.readOnlyHint === false ? 'draft' : 'look';
  return { verb, reason: 'Its server marks it as writing.' };
}

/** A server describes its own tools, so what it claims can make a verb stricter and never looser. */
export function classifyMcpTool(server: string, name: string, annotations: unknown): Classification {
  const named = classify(`${server}.${name}`);
  const claimed = claimedVerb(isObject(annotations) ? annotations : {});
  return stricterVerb(named.verb, claimed.verb) === named.verb ? named : claimed;
}
