// All that a client knows of the gate: commands and events, as JSON.
import type { z } from 'zod';
import type { Device } from './caller.ts';
import type { COMMANDS } from './commands.ts';
import type { Gives } from './declaration.ts';
import type { NumberedEvent } from './events.ts';

type Commands = typeof COMMANDS;
export type CommandName = keyof Commands;
export type CommandInput<Name extends CommandName> = z.input<Commands[Name]['input']>;
export type CommandOutput<Name extends CommandName> =
  Commands[Name]['output'] extends Gives<infer Output> ? Output : never;

/** A failure rejects with a `Refusal`. */
export type Invoke = <Name extends CommandName>(
  name: Name,
  input: CommandInput<Name>,
) => Promise<CommandOutput<Name>>;

/** What a command that `loosens` gives anyone but the founder. */
export type Requested<Output> =
  | { state: 'done'; output: Output }
  | { state: 'denied'; reason: string }
  /** `reachable`: the founder can see the card now. */
  | { state: 'waiting'; cardId: string; reachable: boolean };

/** One device's connection, with the founder's rights. */
export interface GateClient {
  invoke: Invoke;
  /** With `after`, begins with the events that followed that number. Returns the function that unsubscribes. */
  subscribe(listener: (event: NumberedEvent) => void, after?: number): () => void;
  disconnect(): void;
}

/** A client's own secrets, kept where the gate keeps its keys. Each rejects while that place cannot be used. */
export interface ClientSecrets {
  get(name: string): Promise<string | undefined>;
  set(name: string, secret: string): Promise<void>;
  delete(name: string): Promise<void>;
}

/** A gate in the client's own process. */
export interface LocalGate {
  readonly secrets: ClientSecrets;
  connect(device: Device): GateClient;
  /** Starts to take agents' calls, and gives the endpoint's URL. */
  listen(): Promise<string>;
  close(): Promise<void>;
}
