// What the window can ask of the desktop itself, rather than of the gate.
import { readFile, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { app, type BrowserWindow, clipboard, dialog, shell } from 'electron';
import type { Invoke } from '../../protocol/client.ts';
import { Refusal } from '../../protocol/errors.ts';
import type { Route } from '../../protocol/events.ts';
import { clip, decodeText } from '../../protocol/text.ts';
import type { ActionInput, ActionName, ActionOutput, Capabilities } from '../../protocol/window.ts';
import { offerBackup, saveBackup, saveExport } from '../transfers.ts';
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
  testNotification(): Promise<boolean>;
}

async function openLink(text: string, window: BrowserWindow, invoke: Invoke): Promise<void> {
  const { url, known } = judgeLink(text);
  // Connect starts a sign-in at the gate's own verifier.
  if (!known && url.origin !== URL.parse((await invoke('arcade.status', {})).verifierUrl)?.origin) {
    const { response } = await dialog.showMessageBox(window, {
      type: 'question',
      message: `Open ${url.host} in your browser?`,
      detail: clip(url.href, 400),
      buttons: ['Cancel', 'Open'],
      defaultId: 0,
      cancelId: 0,
    });
    if (response === 0) return;
  }
  await shell.openExternal(url.href);
}

async function pickFile(
  window: BrowserWindow,
  { title, extensions }: ActionInput<'readFile'>,
): Promise<string | undefined> {
  const filters = [
    { name: extensions.join(', '), extensions },
    { name: 'All files', extensions: ['*'] },
  ];
  // Hermes keeps its files in a hidden folder.
  const chosen = await dialog.showOpenDialog(window, {
    title,
    filters,
    properties: ['openFile', 'showHiddenFiles'],
  });
  return chosen.filePaths[0];
}

async function pickTarget(window: BrowserWindow, title: string, name: string): Promise<string | undefined> {
  const { canceled, filePath } = await dialog.showSaveDialog(window, {
    title,
    defaultPath: join(app.getPath('documents'), basename(name)),
    properties: ['createDirectory', 'showOverwriteConfirmation'],
  });
  return canceled ? undefined : filePath;
}

async function readText(path: string): Promise<string> {
  if ((await stat(path)).size > LARGEST_FILE_MEBIBYTES * 2 ** 20) {
    throw new Refusal('invalid_file', `${basename(path)} is larger than ${LARGEST_FILE_MEBIBYTES} MiB.`);
  }
  return decodeText(await readFile(path));
}

export function desktopActions(invoke: Invoke, ports: ActionPorts): Actions {
  return {
    capabilities: () => ports.capabilities(),
    openLink: ({ url }, window) => openLink(url, window, invoke),
    copy: ({ text }) => clipboard.writeText(text),
    async readFile(input, window) {
      const path = await pickFile(window, input);
      return path ? { path, text: await readText(path) } : null;
    },
    async exportReceipts(request, window) {
      const path = await pickTarget(window, 'Export receipts', `receipts.${request.format}`);
      return path ? { path, receipts: await saveExport(invoke, request, path) } : null;
    },
    async saveBackup(_input, window) {
      const path = await pickTarget(window, 'Save a backup', (await invoke('backup.list', {})).suggestedName);
      // The system's dialog has asked already before replacing a file.
      return path ? saveBackup(invoke, path, { replace: true }) : null;
    },
    async pickBackup(_input, window) {
      const path = await pickFile(window, { title: 'Choose a backup', extensions: ['backup', 'db'] });
      return path ? { path: await offerBackup(invoke, path) } : null;
    },
    async startDemo({ story }) {
      if (story !== undefined && !ports.capabilities().stories.some(({ name }) => name === story)) {
        throw new Refusal('unknown_demo', `There is no demo named "${story}".`);
      }
      await startAnother(story ? ['demo', story] : ['demo']);
    },
    testNotification: async () => ({ shown: await ports.testNotification() }),
    openWindow: (route) => ports.open(route),
    // It closes after the reply has been sent, since a closed window could not receive it.
    closeWindow: (_input, window) => void setImmediate(() => window.isDestroyed() || window.close()),
  };
}
