// Where a pending version does less than it seems to: a rule that never matches, or a drop that stops nothing.
import { check, type CompiledMandate } from '../../../engine/mandate/check.ts';
import { withLinksFollowed, withRules } from '../../../engine/mandate/edit.ts';
import { isPathFamily, ruleKey, type Rule } from '../../../engine/mandate/mandate.ts';
import { placeOfRule } from '../../../engine/mandate/path-rules.ts';
import { newRun } from '../../../engine/mandate/run.ts';
import type { Shape } from '../../../engine/mandate/footprint.ts';
import type { WatchedJob } from './jobs.ts';
import type { Parts } from './parts.ts';
import type { Version } from './versions.ts';

function rulesBehindLinks({ disk }: Parts, { mandate, ground }: CompiledMandate): string[] {
  // A learned rule holds where its links led, and deleting acts on a link itself.
  const written = mandate.rules.filter(
    ({ family, seen }) => isPathFamily(family) && family !== 'delete' && seen === 0,
  );
  return written.flatMap((rule) => {
    const real = withLinksFollowed(rule.text, ground, disk);
    return placeOfRule(real, ground) === placeOfRule(rule.text, ground)
      ? []
      : [
          `The rule "${ruleKey(rule)}" never matches, because that path leads to ${real}. Write that instead.`,
        ];
  });
}

function dropsThatStopNothing(
  parts: Parts,
  job: WatchedJob,
  compiled: CompiledMandate,
  dropped: Rule[],
): string[] {
  const kept = new Set(compiled.mandate.rules.map(ruleKey));
  const needed = dropped.filter((rule) => rule.seen > 0 && !kept.has(ruleKey(rule)));
  const observations = needed.length > 0 ? parts.runs.observations(parts.runs.observed(job)) : [];
  if (observations.length === 0) return [];
  const objections = (mandate: CompiledMandate, shape: Shape): number =>
    check(mandate, shape, newRun(mandate.ground.workdir)).length;
  const blocked = observations
    .map(({ shape }) => ({ shape, count: objections(compiled, shape) }))
    .filter(({ count }) => count > 0);
  return needed.flatMap((rule) => {
    const restored = parts.versions.compile(job, withRules(compiled.mandate, [rule]));
    return blocked.some(({ shape, count }) => objections(restored, shape) < count)
      ? []
      : [`Dropping "${ruleKey(rule)}" stops none of the calls on record. Other rules may allow the same.`];
  });
}

export function editWarnings(parts: Parts, job: WatchedJob, { mandate, dropped = [] }: Version): string[] {
  const compiled = parts.versions.compile(job, mandate);
  return [...dropsThatStopNothing(parts, job, compiled, dropped), ...rulesBehindLinks(parts, compiled)];
}
