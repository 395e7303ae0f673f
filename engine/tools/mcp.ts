// The verb of a tool that an MCP server offers.
import { stricterVerb } from '../call.ts';
import { classify, type Classification } from '../catalog/classify.ts';
import { isObject } from '../json.ts';

/** A server describes its own tools, so what it claims can make a verb stricter and never looser. */
export function classifyMcpTool(server: string, name: string, annotations: unknown): Classification {
  const named = classify(`${server}.${name}`);
  const { destructiveHint, readOnlyHint } = isObject(annotations) ? annotations : {};
  const claimed: Classification =
    destructiveHint === true
      ? { verb: 'ship', reason: 'Its server marks it as destructive.' }
      : { verb: readOnlyHint === false ? 'draft' : 'look', reason: 'Its server marks it as writing.' };
  return stricterVerb(named.verb, claimed.verb) === named.verb ? named : claimed;
}
