// What a restore and a repair must know about each collection of the store.

/** These let a call, a command or a device through once. A copy never holds them, so none can be used a second time. */
export const SINGLE_USE = ['grants', 'queue', 'requests', 'invitations'];

/**
 * What the founder has set up, which a restore takes from the backup. Every collection that is not listed records
 * what has happened, and stays as it is. Each comes with the founder actions that can change it.
 */
export const SETUP: Record<string, RegExp | undefined> = {
  policy: /^policy$/,
  settings: undefined,
  'mandate-jobs': /^mandate_/,
  'mandate-versions': /^mandate_/,
  'mandate-settings': /^mandate_settings$/,
  'command-tools': /_tools$/,
  'mcp-servers': /_server|^set_tool_verb$/,
  'arcade-settings': undefined,
  company: /^(?:policy|mode)$/,
};

/** A copy's label, and what a restore, a repair or an erasure has still to do. */
export const BACKUP_RECORDS = 'backup';
export const BADGES = 'badges';
export const BADGE_ACTIONS = /_badge$|^place_profile$/;
export const JOBS = 'mandate-jobs';
export const STOPS = 'stops';

/** What a restore's review and a repair's report read of a watched job's document. */
export interface StoredJob {
  profile: string;
  id: string;
  name: string;
  mode?: string;
  workdir?: string;
  approvals: { version: number }[];
}

interface CollectionLoss {
  /** As it is named to the founder. */
  name: string;
  /** Losing it gives agents no new right, so they need not be halted. */
  isSafe?: true;
}

const LOSSES: [collections: RegExp, CollectionLoss][] = [
  [/^policy$/, { name: 'the policy' }],
  [/^badges$/, { name: 'badges', isSafe: true }],
  [/^(?:devices|device-listener|invitations)$/, { name: 'paired devices (pair them again)', isSafe: true }],
  [/^phone/, { name: "the phone's settings", isSafe: true }],
  [/^(?:downtime|missed)$/, { name: 'when the gate was down, and what you missed', isSafe: true }],
  [/^stops$/, { name: 'the reasons for a halt or pause, which itself stands', isSafe: true }],
  [/^settings$/, { name: 'preferences', isSafe: true }],
  [/^grants$/, { name: 'standing grants', isSafe: true }],
  [/^queue$/, { name: 'queued calls', isSafe: true }],
  [/^requests$/, { name: 'requests that waited for you', isSafe: true }],
  [/^doubts$/, { name: 'the list of calls that may have run' }],
  [/^sessions$/, { name: 'which sessions belong to unattended runs' }],
  [/^tripwire-costs$/, { name: "today's model cost, as tripwires count it" }],
  [/^mandate-jobs$/, { name: 'watched jobs' }],
  [/^mandate-(?:versions|settings|scopes)$/, { name: 'mandates or their settings' }],
  [/^mandate-(?:runs|observations|drift)$/, { name: 'what jobs were seen to do', isSafe: true }],
  [/^command-tools$/, { name: 'command tools' }],
  [/^mcp-servers$/, { name: 'MCP servers' }],
  [/^arcade-settings$/, { name: "Arcade's settings", isSafe: true }],
  [/^arcade-principals$/, { name: 'the list of Arcade users that have signed in', isSafe: true }],
  [
    /^(?:claude-code|codex|gemini|opencode|host-settings)/,
    { name: "the record of a host's hook", isSafe: true },
  ],
  [/^(?:catalog-|arcade-|mcp-arcade-)/, { name: "part of Arcade's catalog (sync it again)", isSafe: true }],
  [/^company/, { name: 'records of the company', isSafe: true }],
  [/^model-cost$/, { name: 'model cost', isSafe: true }],
  [
    /^(?:starts|chain|roles|notices|backup|dismissed-cards|command-tools-asked|policy-edit|unfinished-erasure)$/,
    { name: "Countersign's own bookkeeping", isSafe: true },
  ],
];

/** A collection that is not known here is taken to hold agents back. */
export const lossOf = (collection: string): CollectionLoss =>
  LOSSES.find(([collections]) => collections.test(collection))?.[1] ?? {
    name: `the records "${collection}"`,
  };
