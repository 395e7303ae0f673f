// Finds receipts by what their calls touched.
import { hostMatches } from '../../engine/safeguards/host-pattern.ts';
import { hazardsOf, isFileUse, SAFEGUARDS, type EffectReport, type PlainEffect } from './effects.ts';

/** Each plain kind, with the effects that it takes in. */
const PLAIN_KINDS = {
  read: ['read', 'send'],
  change: ['create', 'change'],
  delete: ['delete'],
  request: ['request'],
  run: ['run'],
} satisfies Record<string, PlainEffect['does'][]>;
type PlainKind = keyof typeof PLAIN_KINDS;

export const EFFECT_KINDS = [...SAFEGUARDS, ...(Object.keys(PLAIN_KINDS) as PlainKind[])];
export type EffectKind = (typeof EFFECT_KINDS)[number];

interface EffectFilter {
  effect?: EffectKind;
  path?: string;
  host?: string;
}

const isPlainKind = (kind: EffectKind): kind is PlainKind => kind in PLAIN_KINDS;

/** A path from the root or `~` is that file or folder. Any other is found at any depth. */
function touchesPath(effect: PlainEffect, wanted: string, home: string): boolean {
  if (!isFileUse(effect)) return false;
  const folder = `${wanted.replace(/^~(?=\/|$)/, () => home).replace(/\/+$/, '')}/`;
  return [effect.path, effect.spelled ?? effect.path].some((each) => {
    const path = `${each}/`;
    if (!folder.startsWith('/')) return path.includes(`/${folder}`);
    return path.startsWith(folder) || (effect.descent !== undefined && folder.startsWith(path));
  });
}

/** A kind of file use must hold for the path itself, so that `delete` with a path finds who deleted it. */
export function matchesEffects(
  report: EffectReport | undefined,
  { effect: kind, path, host }: EffectFilter,
): boolean {
  if (!kind && !path && !host) return true;
  if (!report) return false;
  if (kind && !isPlainKind(kind) && !hazardsOf(report).some((hazard) => hazard.kind === kind)) return false;
  const wanted: string[] | undefined = kind && isPlainKind(kind) ? PLAIN_KINDS[kind] : undefined;
  const ofKind = report.effects.filter(({ does }) => wanted?.includes(does) ?? true);
  const files = ofKind.some(isFileUse) ? ofKind : report.effects;
  return (
    ofKind.length > 0 &&
    (!path || files.some((effect) => touchesPath(effect, path, report.home))) &&
    (!host || report.effects.some((effect) => effect.does === 'request' && hostMatches(host, effect.host)))
  );
}
