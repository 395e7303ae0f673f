// A backup travels in chunks, because a client reads and writes its own files and a store can be large.
import { z } from 'zod';
import type { Route } from './events.ts';

export const CHUNK_BYTES = 512 * 1024;
export const BACKUPS_SCREEN: Route = { screen: 'setup', id: 'backups' };

const path = z.string().max(4096);
const offset = z.int().min(0);

export const downloadRequest = z.object({ id: z.string().max(100), offset });

export const uploadChunk = z.object({
  /** What the founder knows the file by. The gate only shows it. Offset 0 begins the upload anew. */
  name: path,
  /** The chunk belongs to the write-ahead log that lies beside a store's own file. */
  isLog: z.boolean().default(false),
  /** The gate then checks the backup. Only the path that it gives for this chunk can be reviewed and restored. */
  isLast: z.boolean().default(false),
  offset,
  base64: z.string().max(2 * CHUNK_BYTES),
});
export type UploadChunk = z.output<typeof uploadChunk>;

/** `path` is on the gate's machine. Only one that `backup.list` or `backup.upload` gave is accepted. */
export const source = z.object({ path });
/** `fingerprint` is from the review, and makes sure that the backup is still the same. */
export const reviewedSource = source.extend({ fingerprint: z.string().optional() });

export interface CopyFile {
  path: string;
  /** When the store was as it is in the copy, in milliseconds since the epoch. */
  at: number;
  bytes: number;
}

/** Every path is on the gate's machine. */
export interface BackupListing {
  dataFolder: string;
  hasStore: boolean;
  /** Where the daily copies are kept. */
  folder: string;
  daily: CopyFile[];
  /** The stores that restores replaced. */
  replaced: CopyFile[];
  /** Why the last daily copy was not made. */
  problem?: string;
  suggestedName: string;
}

export interface BackupSummary {
  bytes: number;
  events: number;
  /** What is wrong with the chain of receipts, in the store as in the backup. */
  problem?: string;
}

/** A backup that a client has written to its own disk. */
export type SavedBackup = BackupSummary & { path: string };

export interface RestoreReview {
  title: string;
  lines: string[];
  warnings: string[];
  diff?: string;
  /** What the founder knows the file by, and when the backup was made. */
  name: string;
  at: number;
  fingerprint: string;
}

export interface Restored {
  at: number;
  /** The folder on the gate's machine that holds the store that was replaced. */
  keptIn: string;
  regainedEvents: number;
  halted: boolean;
}

export const timeText = (at: number): string =>
  `${new Date(at).toISOString().slice(0, 16).replace('T', ' ')} UTC`;
