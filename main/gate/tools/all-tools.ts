import type { ToolSource } from '../ports.ts';

/**
 * Joins sources into one. Each of `owners` knows its tools by name, and all are asked, so their order decides nothing.
 * `fallback` recognises tools by a pattern, so it is asked only about a name that no owner has.
 */
export function allTools(owners: ToolSource[], fallback?: ToolSource): ToolSource {
  return {
    list: () => [...owners.flatMap((owner) => owner.list()), ...(fallback?.list() ?? [])],
    resolve(tool, input) {
      const [found, rival] = owners.flatMap((owner) => owner.resolve(tool, input) ?? []);
      if (rival) return { code: 'gate_error', reason: `More than one tool is named ${tool}, so none ran.` };
      return found ?? fallback?.resolve(tool, input);
    },
  };
}
