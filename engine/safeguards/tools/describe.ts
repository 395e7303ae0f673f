// What a tool does, where its host says so or its name and input tell.
import type { Call } from '../../call.ts';
import { singular } from '../../catalog/classify.ts';
import { words } from '../../catalog/vocabulary.ts';
import type { Outcome } from '../../effects/action.ts';
import type { JsonObject } from '../../json.ts';
import { audienceOf, recipientsOf } from '../../text/message.ts';
import { clip } from '../../text/visible.ts';
import { isArcadeName } from '../../tool-name.ts';
import type { ReportContext } from '../context.ts';
import type { Hazard, PlainEffect } from '../plain-effect.ts';
import { deedOf, type Deed } from './deed.ts';
import { hazardsInInput, textAt } from './input.ts';
import { readToolName, wordsIn, type ToolName } from './name.ts';
import { sentenceOf, titleOf } from './sentence.ts';
import { ALSO_NOUNS, ALWAYS_OUTWARD, LOCAL_SERVERS, STORES, VAGUE, VENDORS } from './vocabulary.ts';

/** The inputs through which one tool offers several actions. */
const ACTION_KEYS = ['action', 'operation', 'method', 'op', 'verb', 'tool_slug', 'tool_name', 'command'];
/** A tool that has one of these in its name, and no server, works on the agent's own things. */
const LOCAL_THINGS = words(
  'file files directory folder memory note notes todo task plan image browser terminal worktree',
);

function isLocal({ service, rest }: ToolName): boolean {
  if (service.length === 0)
    return rest.some((word) => LOCAL_THINGS.has(word)) && !rest.includes('upload') && !rest.includes('send');
  if (rest[0] === 'browser') return true;
  return (
    service.some((word) => LOCAL_SERVERS.has(word)) &&
    ![...service, rest[0] ?? ''].some((word) => VENDORS.has(word))
  );
}

const mattersLocally = ({ action, object, kind }: Deed): boolean =>
  kind === 'reads_credentials' ||
  ALWAYS_OUTWARD.has(action) ||
  (kind === 'destroys' && STORES.has(singular(object.at(-1) ?? '')));

/** A tool named `release` or `remote_trigger` may be about such things, and offer several actions on them. */
const mayBeThing = (action: string, { rest }: ToolName): boolean =>
  action === rest.at(-1) && ALSO_NOUNS.has(action) && !ALWAYS_OUTWARD.has(action);

interface Target {
  shown?: string;
  /** Nothing is left out of it, so that allowing one target does not allow another that is shown alike. */
  whole?: string;
}

/** The repository that the input names, or else whom it addresses. */
export function targetOf(input: JsonObject): Target {
  const repository = textAt(input, ['repo', 'repository']);
  const owner = textAt(input, ['owner']);
  const recipients = recipientsOf(input).toSorted().join(', ');
  if (!repository) return { shown: audienceOf(input), whole: recipients };
  const place = owner ? `${owner}/${repository}` : repository;
  // A tool may ignore an input that it does not know, so a repository must not hide the recipients.
  return { shown: clip(place, 80), whole: recipients ? `${place} ${recipients}` : place };
}

function hazardOfDeed(
  deed: Deed | undefined,
  service: string | undefined,
  subject: string,
  { shown, whole }: Target,
): Hazard[] {
  if (!deed?.kind) return [];
  return [
    {
      kind: deed.kind,
      text: sentenceOf(deed, service, shown),
      subject: whole ? `${subject} ${whole}` : subject,
    },
  ];
}

function hazardsByName({ tool, input }: Call, context: ReportContext): Hazard[] {
  const name = readToolName(tool);
  const service = name.service.length > 0 ? titleOf(name.service) : undefined;
  const named = deedOf(name.rest);
  const local = isLocal(name);
  const told = hazardsInInput({ tool, input, name, named, service, isLocal: local, context });
  if (told) return told;

  // An input cannot make a plainly named action harmless, since the tool may ignore it.
  const isThing = named !== undefined && mayBeThing(named.action, name);
  const chosen = !named || isThing || VAGUE.has(named.action) ? textAt(input, ACTION_KEYS) : undefined;
  const own = chosen === undefined ? undefined : deedOf(wordsIn(chosen));
  const object = own?.object.length ? own.object : named && !isThing ? named.object : name.rest;
  const deed = own ? { ...own, object } : named;
  if (local && deed && !mattersLocally(deed)) return [];
  return hazardOfDeed(deed, service, own ? `${tool} ${chosen}` : tool, targetOf(input));
}

function hazardsOfOutcome(tool: string, outcome: Outcome): Hazard[] {
  if (outcome.reaches === 'workspace') return [];
  const { does, target } = outcome;
  const subject = `${tool} ${does}`;
  if (outcome.reaches === 'service')
    return hazardOfDeed(deedOf(wordsIn(does)), outcome.service, subject, { shown: target, whole: target });
  const text = sentenceOf({ action: does, object: ['scheduled', 'job'] }, undefined, target);
  // Each job has a prompt of its own, so allowing one must not allow the next.
  return [{ kind: 'changes_machine', text, subject: `${subject} …` }];
}

export function describeTool(call: Call, context: ReportContext): PlainEffect[] {
  const { tool, action, defaults, runsInApp, isOpenToAll } = call;
  const use = (hazards: Hazard[], isByName?: true): PlainEffect[] =>
    hazards.length > 0 ? [{ does: 'use', tool, ...(isByName && { isByName }), hazards }] : [];
  if (action.outcome)
    return use(hazardsOfOutcome(tool, action.outcome), action.outcome.reaches === 'service' || undefined);
  const isOwnTool = isOpenToAll ?? (runsInApp && !defaults && !isArcadeName(tool));
  if (isOwnTool || (action.kind !== 'unknown' && action.kind !== 'remote')) return [];
  return use(hazardsByName(call, context), true);
}
