// What the clients need of this machine's own gate and hosts, besides commands. main/index.ts provides it.
import type { JsonObject, ToolListing, Verb } from '../protocol/call.ts';
import type { CommandName, LocalGate, Requested } from '../protocol/client.ts';
import type { StopTarget } from '../protocol/halt.ts';
import type { Environment } from '../system/paths.ts';

/** The gate's store, opened for the command line because no app is running. */
export interface OwnStore {
  /** It is in memory, because the command needs no store and none exists. */
  readonly isBlank: boolean;
  request(name: string, input: unknown, caller: { kind: 'cli' }): Promise<Requested<unknown>>;
  close(): Promise<void>;
}

interface ArcadeOrder {
  tool: string;
  input: JsonObject;
  principal: string;
  verb: Verb;
  idempotencyKey: string;
}

/** A gate with a keychain in memory, which leaves nothing behind in the founder's own. */
export interface DemoGate extends LocalGate {
  /** Decides nothing, so it is only for an order that the gate has just let through. */
  runArcadeTool(order: ArcadeOrder): Promise<{ outcome: string; result?: unknown; error?: string }>;
  /** Asks for a command as an agent would, and waits for the founder's answer on its card. */
  askAs(profile: string, name: CommandName, input: unknown): Promise<void>;
}

/** The Hermes on the client's own machine, where no gate need be. */
export interface LocalHermes {
  /** Refuses a name that no profile under `root` has. */
  requireProfile(root: string, name: string): void;
  /** Starts Hermes in the profile, and rejects unless its plugin gets an answer from the app. */
  askForStatus(profile: string): Promise<unknown>;
  /** Installs a plugin that asks the app at `url`. The tools are fetched only if the profile can take it. */
  install(
    profile: string,
    badge: string,
    url: string,
    fetchTools: () => Promise<ToolListing[]>,
  ): Promise<void>;
}

export interface Launcher {
  openGate(env: Environment): Promise<LocalGate>;
  openDemoGate(env: Environment): Promise<DemoGate>;
  /** Undefined while another process holds the data folder. */
  openStore(env: Environment, command: string): Promise<OwnStore | undefined>;
  /** For commands that only compute: it neither reads nor writes the data folder. */
  openWithoutStore(env: Environment): Promise<OwnStore>;
  /** Sets up an empty data folder, and gives each profile's token. */
  initialise(
    env: Environment,
    setup: { policy: string; policyFolder?: string; profiles: string[] },
  ): Promise<Record<string, string>>;
  localHermes(env: Environment): Promise<LocalHermes>;
  /** Leaves a stop on disk, for when neither the app nor its store answers. */
  leaveStop(env: Environment, target: StopTarget, reason: string): Promise<void>;
}
