// Hermes's profiles on the gate's machine, and whether each is governed.
import { z } from 'zod';

/** Without `profiles`, a command applies to every profile. */
export const choice = z.object({ profiles: z.array(z.string()).min(1).optional() });

/** The token of each profile's badge, by the profile's name. */
export const givenBadges = z.object({ badges: z.record(z.string(), z.string()) });

export interface HermesProcess {
  pid: number;
  /** For a gateway, the profile that it was started in. */
  gatewayOf?: string;
  /** The plugin that it has said it loaded. `earlier` is a copy that has since been replaced. */
  plugin: 'current' | 'earlier' | 'unreported';
}

export interface ProfileCoverage {
  name: string;
  /** The profile's own `HERMES_HOME`. */
  home: string;
  /**
   * - `governed`: it is installed, and each of its `processes` has loaded the plugin. With none, it is shown as ready.
   * - `needs_restart`: it is installed, but a running Hermes has not said that it loaded this plugin.
   * - `outdated`: its plugin differs from the one that this app ships.
   * - `ungoverned`: its calls run unseen, or under another profile's name.
   * - `blocked`: the plugin loads but cannot get an answer from this app, so no call runs.
   * - `elsewhere`: the plugin asks another Countersign.
   */
  state: 'governed' | 'needs_restart' | 'outdated' | 'ungoverned' | 'blocked' | 'elsewhere';
  /** A phrase that says why it is not simply governed. */
  cause?: string;
  /** Installing would make it governed. */
  installHelps: boolean;
  /** Restarting its gateway would make that gateway load the plugin. */
  restartHelps: boolean;
  /** The Hermes processes that run its agents. */
  processes: HermesProcess[];
  /** Some of the plugin is there, so there is something to uninstall. */
  installed: boolean;
  /** What is not covered even with the plugin loaded, as sentences without their full stop. */
  gaps: string[];
}

export interface HermesStatus {
  /** The folder of the default profile, which holds the others. */
  root: string;
  profiles: ProfileCoverage[];
  gaps: string[];
}

export interface PluginOutcome {
  profiles: string[];
  /** What was done. Setup shows only this, because its table says what is left to do and stays up to date. */
  summary: string;
  /** The summary, followed by what is left to do. */
  message: string;
}
