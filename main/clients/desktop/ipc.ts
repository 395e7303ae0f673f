// The only place that listens to the window. It checks who is asking, and what, before anything runs.
import { BrowserWindow, ipcMain, type IpcMainInvokeEvent } from 'electron';
import type { CommandName, Invoke } from '../../protocol/client.ts';
import { failureOf, Refusal } from '../../protocol/errors.ts';
import { gateOfPage } from '../../protocol/gates.ts';
import { parseInput } from '../../protocol/input.ts';
import { type ActionName, CHANNELS, type Reply } from '../../protocol/window.ts';
import { actionInputs } from '../../protocol/window-actions.ts';
import type { Actions, Asker } from './actions.ts';
import { isOwnPage } from './hardening.ts';
import type { Windows } from './windows.ts';

function askingWindow({ sender, senderFrame }: IpcMainInvokeEvent, windows: Windows): BrowserWindow {
  const window = BrowserWindow.fromWebContents(sender);
  if (window && windows.owns(window) && senderFrame?.parent === null && isOwnPage(senderFrame.url))
    return window;
  throw new Refusal('forbidden', "Only Countersign's own window may ask.");
}

function runAction(actions: Actions, name: string, input: unknown, asker: Asker): unknown {
  if (!Object.hasOwn(actionInputs, name))
    throw new Refusal('unknown_action', `There is no action "${name}".`);
  const parsed = parseInput(actionInputs[name as ActionName], input);
  return actions[name as ActionName](parsed as never, asker);
}

export function answerWindows(windows: Windows, invokerOf: (gate: string) => Invoke, actions: Actions): void {
  const handle = (channel: string, run: (name: string, input: unknown, asker: Asker) => unknown): void =>
    ipcMain.handle(channel, async (event, name: unknown, input: unknown): Promise<Reply> => {
      try {
        const window = askingWindow(event, windows);
        const gate = gateOfPage(event.senderFrame?.url ?? '');
        const invoke: Invoke = (...command) => invokerOf(gate)(...command);
        return { output: await run(String(name), input, { window, gate, invoke }) };
      } catch (error) {
        return { failure: failureOf(error) };
      }
    });
  // The gate checks a command's name and input itself, as it does for every caller.
  handle(CHANNELS.command, (name, input, { invoke }) => invoke(name as CommandName, input as never));
  handle(CHANNELS.action, (name, input, asker) => runAction(actions, name, input, asker));
}
