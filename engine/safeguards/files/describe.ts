// What a call does to files, with the hazards that lie in it.
import type { Call } from '../../call.ts';
import type { ReportContext, Touched } from '../context.ts';
import type { FileUse, Hazard, PlainEffect } from '../plain-effect.ts';
import { exposedCredentials } from './credentials.ts';
import { destroyed } from './destroys.ts';
import { lostHistory } from './history.ts';
import { lostWork } from './lost-work.ts';
import { machineChanges } from './machine-changes.ts';
import { withMergesSpelledOut } from './merges.ts';
import { withPlaces } from './place.ts';
import { withSearch } from './searches.ts';
import { surveyOf, type Survey } from './survey.ts';
import { changes, USE_OF_ACT, type PlacedTouch, type Touch } from './touch.ts';
import { touchesOf } from './touches.ts';
import type { Finding } from './wording.ts';

/** Terminals and a process's own streams, which are no files. */
const STREAM = /^\/dev\/(?:tty|pts\/|fd\/|null$|full$)|^\/proc\/[^/]+\/fd\//;

/** `mkdir -p` leaves an existing folder alone. */
const hasEffect = ({ act, path, spelled, kind }: Touch): boolean =>
  !STREAM.test(path) && !STREAM.test(spelled) && !(act === 'mkdir' && kind === 'folder');

/** Without descending, only an empty folder can be deleted. */
const losesNothing = ({ act, kind, descent }: Touch): boolean =>
  act === 'delete' && kind === 'folder' && !descent;

function findingsIn(
  touches: PlacedTouch[],
  touched: Touched,
  context: ReportContext,
  survey: Survey,
): Finding[] {
  const onMachine = machineChanges(touches, context);
  // "Edits ~/.bashrc, which runs in every new shell" says it all, and nothing is lost by it.
  const said = new Set(onMachine.flatMap(([, involved]) => involved).filter(({ act }) => act === 'edit'));
  const gone = destroyed(
    touches.filter((touch) => !said.has(touch)),
    context,
    survey,
  );
  const counted = new Set(gone.flatMap(([, involved]) => involved));
  const others = touches.filter((touch) => !counted.has(touch));
  return [
    ...exposedCredentials(touches, touched, context, survey),
    ...gone,
    ...lostHistory(others, context),
    ...lostWork(others, context, survey),
    ...onMachine,
  ];
}

/** With no disk to ask, whatever is changed outside the project is taken to be there already. */
function onOtherMachine(touch: PlacedTouch): PlacedTouch {
  if (touch.kind || touch.place !== 'outside' || !changes(touch) || touch.act === 'mkdir') return touch;
  const isWrite = touch.act === 'create';
  return { ...touch, kind: 'unknown', ...(isWrite && { act: 'overwrite', isGuess: true }) };
}

function fileUses(touches: PlacedTouch[], findings: Finding[], { machine }: ReportContext): PlainEffect[] {
  const hazardsOf = new Map<Touch, Hazard[]>();
  for (const [hazard, involved] of findings)
    for (const touch of involved) hazardsOf.set(touch, [...(hazardsOf.get(touch) ?? []), hazard]);

  const uses = new Map<string, FileUse & { hazards?: Hazard[] }>();
  for (const touch of touches) {
    const { act, path, spelled, kind, place, descent, skips } = touch;
    const hazards = hazardsOf.get(touch);
    // Most of the words that a program is handed are no paths at all.
    if (act === 'name' && !kind && !hazards && !machine.isStandIn) continue;
    const key = JSON.stringify([USE_OF_ACT[act], spelled, path, descent, skips]);
    const use = uses.get(key) ?? {
      does: USE_OF_ACT[act],
      path,
      ...(spelled !== path && { spelled }),
      place,
      ...(descent && { descent }),
      ...(skips && { skips }),
    };
    if (hazards) use.hazards = [...new Set([...(use.hazards ?? []), ...hazards])];
    uses.set(key, use);
  }
  return [...uses.values()];
}

export function describeFiles(call: Call, touched: Touched, context: ReportContext): PlainEffect[] {
  const { disk, isStandIn } = context.machine;
  const survey = surveyOf(context);
  const found = touchesOf(call, touched, context)
    .filter(hasEffect)
    .map((touch) => withSearch(touch, call, disk));
  const placed = withPlaces(found, context);
  const touches = isStandIn ? placed.map(onOtherMachine) : withMergesSpelledOut(placed, context, survey);
  const weighed = touches.filter((touch) => !losesNothing(touch));
  return fileUses(touches, findingsIn(weighed, touched, context, survey), context);
}
