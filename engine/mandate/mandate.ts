// A job's learned policy, as plain data.
import { SAFEGUARDS } from '../safeguards/kinds.ts';

export const PATH_FAMILIES = ['read', 'write', 'create', 'move', 'delete', 'upload', 'list'] as const;
/** What the programs of a confined job may touch, beyond what the agent's own calls may. */
export const PROGRAM_FAMILIES = ['program_writes', 'program_hosts'] as const;
export const FAMILIES = ['tools', ...PATH_FAMILIES, 'commands', 'hosts', ...PROGRAM_FAMILIES] as const;
export type PathFamily = (typeof PATH_FAMILIES)[number];
export type Family = (typeof FAMILIES)[number];

export const isPathFamily = (family: Family): family is PathFamily =>
  PATH_FAMILIES.some((name) => name === family);

export const isProgramFamily = (family: string): boolean => PROGRAM_FAMILIES.some((name) => name === family);

export const changesFiles = (family: Family): boolean => /^(?:write|create|move|delete)$/.test(family);

export interface MandateRule {
  family: Family;
  text: string;
  /** How many observed calls needed it. */
  seen: number;
  /** How many of those were read from the host's history. */
  fromHistory: number;
  /** Why it is there though no call needed it. An `allowance` permits a harmless mistake that the job is likely to make. */
  origin?: 'prompt' | 'allowance' | 'widened';
  /** For a rule that holds only a hash, an outline of the call that was hashed. */
  note?: string;
}

/** The safeguard that asks about a ship, or `tool` where the policy's rules for the tool do. */
export const SHIP_KINDS = [...SAFEGUARDS, 'tool'] as const;
export const MOST_SHIPS_A_RUN = 1000;

export interface Ship {
  /** A hazard's subject, such as `git push origin/main`, or a tool's name and then its recipients. */
  name: string;
  kinds: (typeof SHIP_KINDS)[number][];
  /** Its program cannot do this in the sandbox, so the whole command runs unconfined. */
  leavesSandbox?: true;
}

/** A ship that a call makes. It holds no secret, so it may be stored. */
export interface MadeShip extends Ship {
  times: number;
  /** What it does, as its card says. */
  text?: string;
  /** Only the tool's name is bound, because its input names no recipient or repository. */
  hasAnyInput?: true;
  movesMoney?: true;
}

export interface NamedShip extends Ship {
  perRun: number;
}

export interface Mandate {
  job: string;
  /** Empty for the current directory. */
  workdir: string;
  /** This includes `historyRuns`. */
  observedRuns: number;
  historyRuns: number;
  rules: MandateRule[];
  /** Tools that are refused though they would pass with no rule. Absent when there are none. */
  refusedTools?: string[];
  /** The job's shell commands run in the sandbox while the mandate is enforced. */
  confine?: true;
  /** What runs without a card while the mandate is enforced. Absent when there is none. */
  ships?: NamedShip[];
  /** Different files that a run may change. Null is unlimited. */
  maxWritesPerRun: number | null;
  /** How many of those it may delete. Absent, only the limit above applies. */
  maxDeletesPerRun?: number;
  /** New `.log`, `.tmp`, `.bak` and `~` files that a run may leave in the folders that it uses. */
  maxScratchFilesPerRun: number;
}

export type RuleName = Pick<MandateRule, 'family' | 'text'>;
export type NotedRule = Pick<MandateRule, 'family' | 'text' | 'note'>;

/** A rule that no observed call needed. */
export function unseenRule(rule: NotedRule & Pick<MandateRule, 'origin'>): MandateRule {
  return { ...rule, seen: 0, fromHistory: 0 };
}

/** Tells rules apart, within a mandate and between versions. */
export function ruleKey({ family, text }: RuleName): string {
  return `${family} ${text}`;
}

/** In the order of the file, whatever the locale, with one rule for each key. */
export function sortRules(rules: MandateRule[]): MandateRule[] {
  const distinct = new Map(rules.toReversed().map((rule) => [ruleKey(rule), rule]));
  return [...distinct.values()].sort(
    (first, second) =>
      FAMILIES.indexOf(first.family) - FAMILIES.indexOf(second.family) || (first.text < second.text ? -1 : 1),
  );
}

/** Some room above what was seen, since a job's output varies from night to night. */
export function withHeadroom(writes: number): number {
  return writes + Math.max(1, Math.ceil(writes / 2));
}
