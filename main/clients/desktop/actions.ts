// What the window can ask of the desktop itself, rather than of the gate.
import { readFile, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { app, type BrowserWindow, clipboard, dialog, shell } from 'electron';
import type { Invoke } from '../../protocol/client.ts';
import { Refusal } from '../../protocol/errors.ts';
import type { Route } from '../../protocol/events.ts';
import { OWN_GATE, type GateSummary } from '../../protocol/gates.ts';
import { clip, decodeText } from '../../protocol/text.ts';
import type { ActionInput, ActionName, ActionOutput, Capabilities } from '../../protocol/window.ts';
import type { VerifierRelay } from '../remote/verifier-relay.ts';
import { offerBackup, saveBackup, saveExport } from '../transfers.ts';
import { judgeLink } from './links.ts';
import type { OtherGates } from './other-gates.ts';
import { startAnother } from './own-command.ts';

const LARGEST_FILE_MEBIBYTES = 32;

/** The window that asks, and the gate that its page is about. */
export interface Asker {
  window: BrowserWindow;
  gate: string;
  invoke: Invoke;
}

export type Actions = {
  [Name in ActionName]: (
    input: ActionInput<Name>,
    asker: Asker,
  ) => ActionOutput<Name> | Promise<ActionOutput<Name>>;
};

interface ActionPorts {
  others: OtherGates;
  relay: VerifierRelay;
  gates(): GateSummary[];
  haltAll(): Promise<unknown>;
  resumeAll(): Promise<void>;
  capabilities(): Capabilities;
  open(route: Route): void;
  testNotification(): Promise<boolean>;
}

async function openLink(text: string, { window, gate, invoke }: Asker, relay: VerifierRelay): Promise<void> {
  const { url, known } = judgeLink(text);
  // Connect starts a sign-in at the verifier. Another machine's word on where that is opens nothing unasked.
  const verifierOrigin = async (): Promise<string | undefined> =>
    gate === OWN_GATE ? URL.parse((await invoke('arcade.status', {})).verifierUrl)?.origin : relay.origin;
  if (!known && url.origin !== (await verifierOrigin())) {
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

export function desktopActions(ports: ActionPorts): Actions {
  const { others, relay } = ports;
  return {
    gates: () => ports.gates(),
    haltAll: async () => void (await ports.haltAll()),
    resumeAll: () => ports.resumeAll(),
    callOffHalt: ({ id }) => others.callOffHalt(id),
    pairGate(wanted) {
      if (ports.capabilities().demo)
        throw new Refusal('forbidden', 'A demo cannot be paired with a real gate.');
      return others.pair(wanted);
    },
    editGate: (wanted) => others.edit(wanted),
    removeGate: ({ id }) => others.remove(id),
    async prepareSignIn({ url }, { gate }) {
      if (gate === OWN_GATE) relay.close();
      else if (url) await relay.openFor(others.clientOf(gate).invoke, url);
    },
    capabilities: () => ports.capabilities(),
    openLink: ({ url }, asker) => openLink(url, asker, relay),
    copy: ({ text }) => clipboard.writeText(text),
    async readFile(input, { window }) {
      const path = await pickFile(window, input);
      return path ? { path, text: await readText(path) } : null;
    },
    async exportReceipts(request, { window, invoke }) {
      const path = await pickTarget(window, 'Export receipts', `receipts.${request.format}`);
      return path ? { path, receipts: await saveExport(invoke, request, path) } : null;
    },
    async saveBackup(_input, { window, invoke }) {
      const path = await pickTarget(window, 'Save a backup', (await invoke('backup.list', {})).suggestedName);
      // The system's dialog has asked already before replacing a file.
      return path ? saveBackup(invoke, path, { replace: true }) : null;
    },
    async pickBackup(_input, { window, gate, invoke }) {
      const path = await pickFile(window, { title: 'Choose a backup', extensions: ['backup', 'db'] });
      return path ? { path: await offerBackup(invoke, path, { isGateElsewhere: gate !== OWN_GATE }) } : null;
    },
    async startDemo({ story }) {
      if (story !== undefined && !ports.capabilities().stories.some(({ name }) => name === story)) {
        throw new Refusal('unknown_demo', `There is no demo named "${story}".`);
      }
      await startAnother(story ? ['demo', story] : ['demo']);
    },
    testNotification: async () => ({ shown: await ports.testNotification() }),
    openWindow: (route, { gate }) => ports.open({ ...route, gate }),
    // It closes after the reply has been sent, since a closed window could not receive it.
    closeWindow: (_input, { window }) => void setImmediate(() => window.isDestroyed() || window.close()),
  };
}
