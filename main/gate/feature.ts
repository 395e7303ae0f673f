import type { Activity } from '../protocol/activity.ts';
import type { Caller } from '../protocol/caller.ts';
import type { Receipt } from '../protocol/receipt.ts';
import type { Handlers } from './command.ts';
import type { ToolSource } from './ports.ts';

/** What a feature or a host adds to the gate. Return it with `satisfies Feature`, so that the compiler knows which commands it handles. */
export interface Feature {
  commands: Handlers;
  toolSources?: ToolSource[];
  /** What is not covered, one plain sentence each, for `status` and Setup. */
  gaps?(caller: Caller): string[] | Promise<string[]>;
  /** Called, while the endpoint listens, after any feature has changed the tools that it offers. */
  onToolsChanged?(): void;
  /** Called, while the endpoint listens, after a badge has been issued, changed or revoked. */
  onBadgesChanged?(): void;
  /** Called, while the endpoint listens, after a device has been invited, paired or revoked. */
  onDevicesChanged?(): void;
  /** Called with each thing that an agent reports about itself. */
  onActivity?(activity: Activity): void;
  /** Called with each receipt, after it has been written or amended. It must not throw. */
  onReceipt?(receipt: Receipt): void;
  /** Called once the endpoint listens, so never for a command that runs with no app. */
  start?(): void | Promise<void>;
  /** Called on closing, whether or not it was started. */
  stop?(): void | Promise<void>;
}
