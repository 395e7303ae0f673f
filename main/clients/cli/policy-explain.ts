// `policy explain` in words.
import { shownPath } from '../../protocol/effects.ts';
import type { ExplainedEffect, Explanation, Setting } from '../../protocol/safeguards.ts';
import { visible } from '../../protocol/text.ts';
import { indented } from './shell.ts';

const VERDICTS: Record<Setting, string> = { allow: 'Runs', card: 'Gets a card', deny: 'Denied' };
const MOST_EFFECTS = 40;

function effectLines({ text: effect, judgements }: ExplainedEffect): string[] {
  const lines = judgements.map(({ setting, text, because }) => {
    const cause = because.replace(/^./, (letter) => letter.toLowerCase());
    return `${setting}${text === effect ? '' : `: ${text}`} (${cause})`;
  });
  return [effect, ...indented(lines)];
}

/** Past the limit, those that a rule or a safeguard is about come first. */
function allEffectLines(effects: ExplainedEffect[]): string[] {
  if (effects.length === 0) return ['No file, address or program can be told from it.'];
  const more = effects.length - MOST_EFFECTS;
  if (more <= 0) return effects.flatMap(effectLines);
  const judgedFirst = effects.toSorted((one, other) => other.judgements.length - one.judgements.length);
  return [
    ...judgedFirst.slice(0, MOST_EFFECTS).flatMap(effectLines),
    `And ${more} more, which --json lists.`,
  ];
}

function groundsOf({ policy, role, cwd, home, project }: Explanation, file?: string): string {
  const used = {
    accepted: 'the policy in force',
    starter: 'the starter policy, since none has been accepted',
    file: file ?? 'the file',
    draft: 'the draft',
  }[policy];
  const shown = (path: string): string => shownPath(path, { home });
  const whose =
    project === null
      ? ', which is in no project'
      : project === cwd
        ? ''
        : `, in the project ${shown(project)}`;
  return `Judged by ${used}, ${role === null ? 'with no role' : `as role ${role}`}, in ${shown(cwd)}${whose}.`;
}

/** `file` is the policy file, if one was given. */
export function explanationLines(explanation: Explanation, file?: string): string[] {
  const { verdict, reason, warnings, because, rule, effects, caveat } = explanation;
  return [
    `${VERDICTS[verdict]}. ${reason}`,
    ...warnings,
    ...(explanation.confinement ? [explanation.confinement] : []),
    `Decided by: ${because}${rule === null || because.includes(rule) ? '' : ` (${rule})`}`,
    '',
    'What it would do',
    ...indented(allEffectLines(effects)),
    '',
    groundsOf(explanation, file),
    `Nothing was run. ${caveat}`,
  ].map(visible);
}
