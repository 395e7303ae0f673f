// A definition that appears or changes on disk raises a card, and changes nothing by itself.
import { mkdirSync } from 'node:fs';
import { sha256 } from '../../../engine/hashes.ts';
import type { Requests } from '../../gate/cards/requests.ts';
import type { Events } from '../../gate/events.ts';
import type { Store } from '../../gate/store/store.ts';
import { logError } from '../../system/log.ts';
import { watchFolder } from '../../system/watch-folder.ts';
import type { DefinitionFiles } from './definition-files.ts';

export type WatchParts = { store: Store; requests: Requests; events: Events };

/** `onSaved` is called after each change to the files. Returns the function that stops. */
export function watchDefinitions(parts: WatchParts, files: DefinitionFiles, onSaved: () => void): () => void {
  const { store, requests, events } = parts;
  // By path, the text that was last asked about, so that a no is not followed by the same card at each start.
  const asked = store.collection<string>('command-tools-asked');

  async function raiseCards(): Promise<void> {
    requests.dropStale();
    const offers = files.offers();
    const earlier = new Map(asked.entries());
    asked.clear();
    for (const { path, text, program, problems, kind, toolkit = '' } of offers) {
      // The app's own folder can move, as an AppImage's does at each start.
      const [key, version] = [kind === 'bundled' ? toolkit : path, sha256(`${program} ${text}`)];
      asked.set(key, version);
      if (earlier.get(key) === version) continue;
      const [body] = problems;
      const title = 'A tool definition cannot be used';
      if (body) events.emit({ type: 'notice', title, body, route: { screen: 'tools' } });
      else await requests.ask('tools.accept', { text, program }, { kind: 'file' }).catch(logError);
    }
  }

  mkdirSync(files.folder, { recursive: true });
  raiseCards().catch(logError);
  return watchFolder(files.folder, async () => {
    onSaved();
    await raiseCards();
  });
}
