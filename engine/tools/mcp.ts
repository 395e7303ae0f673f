// The verb of a tool that an MCP server offers.
import { stricterVerb, type Verb } from '../call.ts';
import { classify, type Classification } from '../catalog/classify.ts';
import { isObject, type JsonObject } from '../json.ts';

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
