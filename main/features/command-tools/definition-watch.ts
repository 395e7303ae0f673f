// A definition that appears or changes on disk raises a card, and changes nothing by itself.
import { mkdirSync, watch } from 'node:fs';
import { messageOf } from '../../../engine/errors.ts';
import { sha256 } from '../../../engine/json.ts';
import type { Core } from '../../gate/core.ts';
import type { CommandTools } from './command-tools.ts';
import { offersOf } from './definition-commands.ts';
import { toolsFolder } from './definition-files.ts';

// Editors save in several steps.
const SAVE_PAUSE = 150;

/** Returns the function that stops. */
export function watchDefinitions(core: Core, tools: CommandTools): () => void {
  // By path, the text that was last asked about, so that a no is not followed by the same card at each start.
  const asked = core.store.collection<string>('command-tools-asked');
  const report = (error: unknown): void => console.error(messageOf(error));
  let timer: NodeJS.Timeout | undefined;

  async function raiseCards(): Promise<void> {
    core.requests.dropStale();
    const offers = offersOf(core, tools);
    const earlier = new Map(asked.entries());
    asked.clear();
    for (const { path, text, program, problems, kind, toolkit = '' } of offers) {
      // The app's own folder can move, as an AppImage's does at each start.
      const [key, version] = [kind === 'bundled' ? toolkit : path, sha256(`${program} ${text}`)];
      asked.set(key, version);
      if (earlier.get(key) === version) continue;
      const [problem] = problems;
      if (problem) {
        core.events.emit({
          type: 'notice',
          title: 'A tool definition cannot be used',
          body: problem,
          route: { screen: 'tools' },
        });
      } else await core.requests.ask('tools.accept', { text, program }, { kind: 'file' }).catch(report);
    }
  }

  mkdirSync(toolsFolder(core.home), { recursive: true });
  const watcher = watch(toolsFolder(core.home), { persistent: false }, () => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      core.events.changed('tools');
      raiseCards().catch(report);
    }, SAVE_PAUSE);
  }).on('error', report);
  raiseCards().catch(report);
  return () => {
    clearTimeout(timer);
    watcher.close();
  };
}
