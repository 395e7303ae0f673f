// A call's effects as short lines, for the window and the terminal alike.
import { isFileUse, shownPath, type EffectReport, type PlainEffect } from '../effects.ts';

/** In the order in which they are shown. */
const HEADINGS: Record<PlainEffect['does'], string> = {
  delete: 'Deletes',
  change: 'Changes',
  create: 'Creates',
  send: 'Sends',
  read: 'Reads',
  name: 'May read',
  list: 'Lists',
  request: 'Requests',
  run: 'Runs',
  use: 'Uses',
  enter: 'Works in',
};

export interface EffectGroup {
  heading: string;
  /** An agent's own words: pass them through `visible`. */
  items: string[];
}

function itemFor(effect: PlainEffect, report: EffectReport): string {
  if (effect.does === 'request')
    return `${effect.method} ${effect.host}${effect.path?.replace(/^\/$/, '') ?? ''}`;
  if (effect.does === 'run') return [effect.program, ...effect.words].join(' ');
  if (!isFileUse(effect)) return effect.tool;
  const path = shownPath(effect.path, report);
  // The folder alone would overclaim: `git clean` and `find -delete` take only some of what is in it.
  return effect.descent ? `${effect.descent.names?.join(', ') ?? 'files'} in ${path}` : path;
}

/** Working in the project goes without saying, as does working in the home folder when there is no project. */
function isObvious(effect: PlainEffect, { project, home }: EffectReport): boolean {
  return effect.does === 'enter' && (effect.place === 'project' || effect.path === (project ?? home));
}

export function effectGroups(report: EffectReport): EffectGroup[] {
  return Object.entries(HEADINGS).flatMap(([does, heading]) => {
    const items = report.effects
      .filter((effect) => effect.does === does && !isObvious(effect, report))
      .map((each) => itemFor(each, report));
    return items.length > 0 ? { heading, items: [...new Set(items)] } : [];
  });
}
