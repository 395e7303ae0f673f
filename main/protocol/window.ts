// Everything that crosses between the window and the main process. The renderer imports only its types.
import type { z } from 'zod';
import type { SavedBackup } from './backup.ts';
import type { Failure } from './errors.ts';
import type { Route, ServiceEvent } from './events.ts';
import type { GateSummary } from './gates.ts';
import type { actionInputs } from './window-actions.ts';

export const CHANNELS = {
  command: 'countersign:command',
  action: 'countersign:action',
  event: 'countersign:event',
} as const;

/** What this desktop can do. A `capabilities-changed` event says when to ask again. */
export interface Capabilities {
  version: string;
  dataFolder: string;
  /** Without `buttons`, cards appear in the small card window. */
  notifications: 'buttons' | 'plain' | 'none';
  /**
   * `working` is false when the system refused the shortcut, usually because another program holds it.
   * Wayland reports no refusal, so there it is `unconfirmed` until it has been pressed.
   */
  haltShortcut: { keys: string; working: boolean; unconfirmed?: boolean };
  /** Why start at login could not be set as the settings ask. */
  loginProblem?: string;
  /** Present when everything on screen is demo data. `hint` says what to try next. */
  demo?: { title: string; hint: string };
  /** The demos that `startDemo` can run. */
  stories: { name: string; title: string }[];
}

/** What the actions give. The others give nothing. */
interface ActionOutputs {
  capabilities: Capabilities;
  /** Each of these four asks the founder for a file, and gives null if they cancel. */
  readFile: { path: string; text: string } | null;
  exportReceipts: { path: string; receipts: number } | null;
  saveBackup: SavedBackup | null;
  /** The path is that of the gate's own copy of the chosen file. */
  pickBackup: { path: string } | null;
  testNotification: { shown: boolean };
  /** This computer's own comes first. A `gates-changed` event says when to ask again. */
  gates: GateSummary[];
  pairGate: { id: string };
}

export type ActionName = keyof typeof actionInputs;
export type ActionInput<Name extends ActionName> = z.input<(typeof actionInputs)[Name]>;
export type ActionOutput<Name extends ActionName> = (ActionOutputs & Record<ActionName, unknown>)[Name];

export type WindowEvent =
  ServiceEvent | { type: 'navigate'; route: Route } | { type: 'capabilities-changed' | 'gates-changed' };

/** An `Error` loses its code on the way into the page, so a failure travels as a value. */
export type Reply = { output: unknown } | { failure: Failure };

/**
 * All that the page can reach, as `window.bridge`.
 *
 * The page opens at `#SCREEN` or `#SCREEN/ID` (the id URI-encoded), and later moves arrive as `navigate`
 * events. The small card window is the same page at `#card-window`. A page that is about another gate than this
 * computer's has `?gate=ID` before that.
 */
export interface Bridge {
  /** Gives a `Reply` as JSON text. Electron's copy of an object would lose an input named `__proto__`. */
  command(name: string, input: unknown): Promise<string>;
  action(name: string, input: unknown): Promise<Reply>;
  /** The page calls this once, as it loads. Events arrive in batches. */
  listen(listener: (events: WindowEvent[]) => void): void;
}
