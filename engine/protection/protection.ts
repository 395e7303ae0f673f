// The gate guards itself, and every host's means of loading it: under every policy, these calls are denied.
import type { Objection } from '../call.ts';
import type { Action, Offence } from '../effects/action.ts';
import { UNKNOWN, type Effects, type FileEffect } from '../effects/effects.ts';
import type { Machine } from './machine.ts';
import { codeOffence } from './mentions.ts';
import { TOUCHES_BADGE, TOUCHES_PROCESS } from './offences.ts';
import { placeOffence } from './places.ts';
import { isInApp, runOffences, type ProtectionContext } from './programs.ts';

const LOOPBACK =
  /^(?:\w+:\/\/)?(?:(?:.+\.)?localhost|127\.[\d.]+|0\.0\.0\.0|\[::(?:1|ffff:7f[\da-f:]+)?\]):(\d+)$/;
/** Programs with no option table, or with options beyond it, that still change nothing that they are given. */
const VIEWERS =
  /^(?:cat|bat|less|more|head|tail|ls|eza|e?grep|rg|diff|stat|wc|file|yamllint|source|\.|which)$/;

const TOO_LONG = 'This call is too long or too deeply nested to be checked. Split it up.';
const UNLOCKS_FOLDER = {
  card: 'This changes permissions, and uses a path in a folder that Countersign cannot look into.',
};

/** Whether a path that an unknown program is given is only looked at, run, or part of work on the app's source. */
function isNamedHarmlessly(effect: FileEffect, { effects, machine }: ProtectionContext): boolean {
  const run = effects.runs.findLast(({ named }) => named.includes(effect));
  if (!run) return false;
  const isScript = effects.files.some(({ access, path }) => access === 'run' && path === effect.path);
  const isWorkOnApp = isInApp(run.folder, machine) && isInApp(effect.path, machine);
  return isScript || VIEWERS.test(run.program) || isWorkOnApp;
}

function* fileOffences(effect: FileEffect, context: ProtectionContext): Generator<Offence | undefined> {
  const { places, hosts, app, isStandIn } = context.machine;
  const offence = placeOffence(effect, places, hosts);
  const isOnlyLookedAt = offence && effect.access === 'name' && isNamedHarmlessly(effect, context);
  yield isOnlyLookedAt ? placeOffence({ ...effect, access: 'list' }, places, hosts) : offence;
  const [, processId, part] = /^\/proc\/(\d+)(?:\/(.*))?/.exec(effect.spelled) ?? [];
  if (processId && app.ids.includes(Number(processId))) yield TOUCHES_PROCESS;
  if (part === 'environ') yield TOUCHES_BADGE;
  // On another machine, a host's folder may be anywhere.
  if (isStandIn && /\/countersign\/badge\.json$/i.test(effect.path)) yield TOUCHES_BADGE;
  for (const host of hosts) yield host.fileOffence?.(effect);
}

function* offencesOf(effects: Effects, profile: string, machine: Machine): Generator<Offence | undefined> {
  const context = { effects, profile, machine, found: {} };
  const { files, runs, contacts, variables, code, identity } = effects;
  for (const effect of files) yield* fileOffences(effect, context);
  for (const run of runs) yield* runOffences(run, context);
  for (const folder of new Set(runs.map((run) => run.folder))) {
    if (folder !== UNKNOWN) yield* fileOffences({ access: 'enter', path: folder, spelled: folder }, context);
  }
  // A locked folder may hold a link to anywhere. The agent cannot get through it either, unless it unlocks it.
  const mayUnlock = runs.some(({ program }) => /^(?:chmod|setfacl)$/.test(program));
  if (mayUnlock && files.some(({ kind }) => kind === 'unknown')) yield UNLOCKS_FOLDER;
  for (const { host } of contacts)
    if (Number(LOOPBACK.exec(host)?.[1]) === machine.port) yield TOUCHES_PROCESS;
  for (const name of variables) {
    if (name === 'COUNTERSIGN_BADGE') yield TOUCHES_BADGE;
    for (const host of machine.hosts) yield host.variableOffence?.(name);
  }
  const listsVariables = runs.some(
    ({ program, argv }) => argv.length === 1 && /^(?:env|printenv|set|export)$/.test(program),
  );
  if (listsVariables && runs.some(({ argv }) => argv.some((word) => /^\^?(?:countersign|badge)/i.test(word))))
    yield TOUCHES_BADGE;
  if (code.length > 0) yield codeOffence(code.join('\n'), machine);
  // The analysis knows neither `%NAME%` nor backslashes in a path, so a Windows command is also read as text.
  if (/APPDATA/i.test(identity)) yield codeOffence(identity, machine);
  for (const implied of effects.implied) yield* offencesOf(implied, profile, machine);
}

const denial = (reason: string): Objection => ({ kind: 'deny', code: 'protected', reason });

/** A card for one part of a call never covers another part that is denied. */
export function protectionObjection(
  { profile, action }: { profile: string; action: Action },
  effects: Effects,
  machine: Machine,
): Objection | undefined {
  if (effects.overLimit) return denial(TOO_LONG);
  const cards = new Set<string>();
  for (const offences of [[action.offence], offencesOf(effects, profile, machine)]) {
    for (const offence of offences) {
      if (typeof offence === 'string') return denial(`No agent may make this call: it would ${offence}.`);
      if (offence) cards.add(offence.card);
    }
  }
  return cards.size > 0 ? { kind: 'card', reason: [...cards].join(' ') } : undefined;
}
