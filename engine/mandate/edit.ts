// The founder's changes to a mandate.
import { posix } from 'node:path';
import type { Disk } from '../effects/disk.ts';
import { absolute, expandHome } from '../effects/paths.ts';
import { passesUnlisted } from './check.ts';
import { toolKey } from './footprint.ts';
import {
  isPathFamily,
  ruleKey,
  sortRules,
  type Mandate,
  type MandateRule,
  type RuleName,
} from './mandate.ts';
import { inFolder, placeOf, type PathBase } from './path-rules.ts';

export function withRefusedTools(mandate: Mandate, tools: string[]): Mandate {
  const { refusedTools, ...rest } = mandate;
  return tools.length > 0 ? { ...rest, refusedTools: [...new Set(tools)].sort() } : rest;
}

/** A tool that gets a rule is no longer refused. */
export function withRules(mandate: Mandate, added: MandateRule[]): Mandate {
  const tools = new Set(added.filter(({ family }) => family === 'tools').map(({ text }) => toolKey(text)));
  return withRefusedTools(
    { ...mandate, rules: sortRules([...mandate.rules, ...added]) },
    (mandate.refusedTools ?? []).filter((tool) => !tools.has(toolKey(tool))),
  );
}

/** A tool that would pass with no rule, such as `write_file` beside `read_file`, is refused by name. */
export function withoutRule(mandate: Mandate, dropped: RuleName): Mandate {
  const rules = mandate.rules.filter((rule) => ruleKey(rule) !== ruleKey(dropped));
  const tool = toolKey(dropped.text);
  const isRefused = dropped.family === 'tools' && rules.length < mandate.rules.length && passesUnlisted(tool);
  const refused = mandate.refusedTools ?? [];
  return withRefusedTools({ ...mandate, rules }, isRefused ? [...refused, tool] : refused);
}

/** A path rule's text with the links in its fixed start followed, as they are in the paths of a call. */
export function withLinksFollowed(text: string, base: PathBase, disk: Disk): string {
  const parts = expandHome(disk.spell(text), base.home).split('/');
  const firstPattern = parts.findIndex((part) => /[*?]|<n>|<date>/.test(part));
  const pattern = firstPattern < 0 ? '' : posix.normalize(parts.splice(firstPattern).join('/'));
  const start = parts.join('/') || (parts.length > 0 ? '/' : '.');
  const place = placeOf(disk.locate(absolute(start, base.workdir)).path, base);
  return pattern ? inFolder(place, pattern) : place;
}

/** A rule as a person typed it, in the form that calls are compared with. */
export function asCompared({ family, text }: RuleName, base: PathBase, disk: Disk): RuleName {
  if (!isPathFamily(family) && family !== 'program_writes') return { family, text };
  const path = text
    .trim()
    .replace(/^["“](.+)["”]$|^['‘](.+)['’]$/s, '$1$2')
    .replace(/^\$(?:HOME|\{HOME\})(?=\/|$)/, '~')
    // A folder's own name would cover none of the files in it.
    .replace(/\/$/, '/**');
  return { family, text: withLinksFollowed(path, base, disk) };
}
