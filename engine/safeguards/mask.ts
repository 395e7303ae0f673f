// Takes secrets out of a report. A word that is cut from a command can no longer be told for a password by its
// neighbours, so the secrets are found in the call's input, and then removed wherever they turn up.
import type { Json, JsonObject } from '../json.ts';
import { findSecrets } from '../secrets/find.ts';
import { MASK, redactArguments, redactText } from '../text/redact.ts';
import { clip } from '../text/visible.ts';
import { isFileUse, type Hazard, type PlainEffect } from './plain-effect.ts';

/** The inputs that effects are read from. */
const SOURCES = ['command', 'cmd', 'code', 'data', 'path', 'url', 'urls'];
/** A shorter secret would turn up by chance in ordinary names. */
const SHORTEST_SECRET = 4;
const MOST_SECRETS = 100;
const MOST_NAMES = 10;
const LONGEST_TEXT = 300;

export type Mask = (text: string) => string;

function secretsIn(value: Json | undefined): string[] {
  if (Array.isArray(value)) return value.flatMap(secretsIn);
  return typeof value === 'string' ? findSecrets(value).map(([start, end]) => value.slice(start, end)) : [];
}

/** Gives the function that masks and shortens any text that was made from this input. */
export function maskFor(input: JsonObject): Mask {
  const found = new Set(SOURCES.flatMap((key) => secretsIn(input[key])));
  const secrets = [...found].filter(({ length }) => length >= SHORTEST_SECRET).slice(0, MOST_SECRETS);
  const withoutKnown = (text: string): string =>
    secrets.reduce((rest, each) => rest.replaceAll(each, MASK), text);
  // A thousand files may share one hazard.
  const masked = new Map<string, string>();
  return (text) => {
    const result = masked.get(text) ?? clip(redactText(withoutKnown(text)), LONGEST_TEXT);
    masked.set(text, result);
    return result;
  };
}

const maskHazard = ({ kind, text, subject }: Hazard, mask: Mask): Hazard => ({
  kind,
  text: mask(text),
  subject: mask(subject),
});

function maskDetails(effect: PlainEffect, mask: Mask): Partial<PlainEffect> {
  if (isFileUse(effect)) {
    const { path, spelled, descent, skips } = effect;
    const maskNames = <Part extends { names?: string[] }>(part?: Part): Part | undefined =>
      part && { ...part, names: part.names?.slice(0, MOST_NAMES).map(mask) };
    return {
      path: mask(path),
      spelled: spelled && mask(spelled),
      descent: maskNames(descent),
      skips: maskNames(skips),
    };
  }
  if (effect.does === 'request') return { host: mask(effect.host), path: effect.path && mask(effect.path) };
  if (effect.does === 'use') return { tool: mask(effect.tool) };
  const [program, ...words] = redactArguments([effect.program, ...effect.words]).map(mask);
  return { program, words };
}

/** For storing and showing only. Rules judge the effect as it is, or an agent could hide a path by naming it a password. */
export function maskEffect(effect: PlainEffect, mask: Mask): PlainEffect {
  const hazards = effect.hazards?.map((hazard) => maskHazard(hazard, mask));
  return Object.assign({}, effect, maskDetails(effect, mask), hazards && { hazards });
}
