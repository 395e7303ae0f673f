// Local programs as typed tools, which the app runs for agents.
import { join } from 'node:path';
import { Refusal } from '../../../engine/errors.ts';
import type { Feature } from '../../gate/feature.ts';
import type { LocalToolkits } from '../../gate/tools/local-toolkits.ts';
import type { Caller } from '../../protocol/caller.ts';
import { CommandTools } from './command-tools.ts';
import { definitionCommands, type DefinitionParts } from './definition-commands.ts';
import { definitionFiles } from './definition-files.ts';
import { watchDefinitions, type WatchParts } from './definition-watch.ts';
import { jw3Status, type LookingGate } from './jw3-status.ts';

export function commandToolsFeature(
  parts: DefinitionParts & WatchParts & { home: string; gate: LookingGate },
  toolkits: LocalToolkits,
) {
  const tools = new CommandTools(parts.store.collection('command-tools'), parts.env, () => {
    toolkits.changed();
    parts.requests.dropStale();
  });
  toolkits.add(tools);
  const files = definitionFiles(join(parts.home, 'tools'), parts.env, tools);
  let stopWatching: (() => void) | undefined;

  const feature = {
    commands: {
      ...definitionCommands(parts, tools, files, toolkits),
      'jw3.status'(_: object, caller: Caller) {
        if (!tools.get('jw3')) throw new Refusal('not_found', 'The JW3 tools have not been added.');
        return jw3Status(parts.gate, caller);
      },
    },
    toolSources: [tools],
    start() {
      stopWatching = watchDefinitions(parts, files, () => toolkits.changed());
    },
    stop: () => stopWatching?.(),
  } satisfies Feature;
  return { ...feature, governedPrograms: (): string[] => tools.programs() };
}
