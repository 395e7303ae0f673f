// What the window can ask of the desktop itself, rather than of the gate.
import { readFile, stat, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { app, type BrowserWindow, clipboard, dialog, shell } from 'electron';
import { Refusal } from '../../protocol/errors.ts';
import { decodeText } from '../../../engine/text/decode.ts';
import { clip } from '../../protocol/text.ts';
import type { ActionInput, ActionName, ActionOutput, Capabilities } from '../../protocol/window.ts';
import type { Route } from '../../protocol/events.ts';
import { judgeLink } from './links.ts';
import { startAnother } from './own-command.ts';

const LARGEST_FILE_MEBIBYTES = 32;

export type Actions = {
  [Name in ActionName]: (
    input: ActionInput<Name>,
    window: BrowserWindow,
  ) => ActionOutput<Name> | Promise<ActionOutput<Name>>;
};

interface ActionPorts {
  capabilities(): Capabilities;
  open(route: Route): void;
  /** Where Connect starts a sign-in. */
  verifierUrl(): Promise<string>;
  testNotification(): Promise<boolean>;
}

async function openLink(text: string, window: BrowserWindow, ports: ActionPorts): Promise<boolean> {
  const { url, known } = judgeLink(text);
  if (!known && url.origin !== URL.parse(await ports.verifierUrl())?.origin) {
    const { response } = await dialog.showMessageBox(window, {
      type: 'question',
      message: `Open ${url.host} in your browser?`,
      detail: clip(url.href, 400),
      buttons: ['Cancel', 'Open'],
      defaultId: 0,
      cancelId: 0,
    });
    if (response === 0) return false;
  }
  await shell.openExternal(url.href);
  return true;
}

async function pick(
  window: BrowserWindow,
  { title, extensions }: ActionInput<'pickFile'>,
): Promise<{ path: string } | null> {
  const filters = extensions && [
    { name: extensions.join(', '), extensions },
    { name: 'All files', extensions: ['*'] },
  ];
  // Hermes keeps its files in a hidden folder.
  const chosen = await dialog.showOpenDialog(window, {
    title,
    filters,
    properties: ['openFile', 'showHiddenFiles'],
  });
  const [path] = chosen.filePaths;
  return path ? { path } : null;
}

async function readText(path: string): Promise<string> {
  if ((await stat(path)).size > LARGEST_FILE_MEBIBYTES * 2 ** 20) {
    throw new Refusal('invalid_file', `${basename(path)} is larger than ${LARGEST_FILE_MEBIBYTES} MiB.`);
  }
  return decodeText(await readFile(path));
}

export function desktopActions(ports: ActionPorts): Actions {
  return {
    capabilities: () => ports.capabilities(),
    openLink: async ({ url }, window) => ({ opened: await openLink(url, window, ports) }),
    async copy({ text }) {
      await clipboard.writeText(text);
      return null;
    },
    pickFile: (input, window) => pick(window, input),
    async readFile(input, window) {
      const file = await pick(window, input);
      return file && { ...file, text: await readText(file.path) };
    },
    async saveFile({ title, name, text }, window) {
      const defaultPath = join(app.getPath('documents'), basename(name));
      const { canceled, filePath: path } = await dialog.showSaveDialog(window, {
        title,
        defaultPath,
        properties: ['createDirectory', 'showOverwriteConfirmation'],
      });
      if (canceled) return null;
      if (text !== undefined) await writeFile(path, text, { mode: 0o600 });
      return { path };
    },
    async startDemo({ story }) {
      if (story !== undefined && !ports.capabilities().stories.some(({ name }) => name === story)) {
        throw new Refusal('unknown_demo', `There is no demo named "${story}".`);
      }
      await startAnother(story ? ['demo', story] : ['demo']);
      return null;
    },
    testNotification: async () => ({ shown: await ports.testNotification() }),
    openWindow(route) {
      ports.open(route);
      return null;
    },
    closeWindow(_input, window) {
      // After the reply, which a closed window could not take.
      setImmediate(() => window.isDestroyed() || window.close());
      return null;
    },
  };
}
