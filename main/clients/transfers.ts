// A client reads and writes its own files. What is large passes to or from the gate in pages or chunks.
import { createReadStream, createWriteStream, existsSync, realpathSync, rmSync, statSync } from 'node:fs';
import { rename } from 'node:fs/promises';
import { dirname, join, sep } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { CHUNK_BYTES, type SavedBackup } from '../protocol/backup.ts';
import type { Invoke } from '../protocol/client.ts';
import { messageOf, Refusal } from '../protocol/errors.ts';
import { dateRange, exportLines, type ExportRequest } from '../protocol/export.ts';
import type { Receipt, ReceiptPage } from '../protocol/receipt.ts';
import { PRIVATE } from '../system/files.ts';

// A page is small, because a gate in the same process waits while it is turned into text.
const EXPORT_PAGE = 100;

const isFolder = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;

/** The file appears only once it is whole. `kind` names it in an error. */
async function writeWhole(kind: string, path: string, chunks: AsyncIterable<unknown>): Promise<void> {
  const draft = `${path}.part`;
  try {
    rmSync(draft, { force: true });
    await pipeline(chunks, createWriteStream(draft, { mode: PRIVATE, flags: 'wx', flush: true }));
    await rename(draft, path);
  } catch (error) {
    rmSync(draft, { force: true });
    if (error instanceof Refusal) throw error;
    const cause = (error as NodeJS.ErrnoException).code === 'ENOSPC' ? 'its disk is full' : messageOf(error);
    throw new Refusal(`${kind}_failed`, `The ${kind} could not be written to ${path}: ${cause}.`);
  }
}

/** The lines of an export, oldest first. `tally` counts its receipts. */
export async function* readExport(
  invoke: Invoke,
  request: ExportRequest,
  tally = { receipts: 0 },
): AsyncGenerator<string> {
  const { timezone } = await invoke('status', {});
  const filter = { kind: 'call' as const, ...request.filter, ...dateRange(request, timezone) };
  async function* oldestFirst(): AsyncGenerator<Receipt> {
    for (let after: number | undefined = 0; after !== undefined;) {
      const page: ReceiptPage = await invoke('receipts.list', { filter, after, limit: EXPORT_PAGE });
      tally.receipts += page.receipts.length;
      yield* page.receipts;
      after = page.next;
    }
  }
  yield* exportLines(request.format, oldestFirst(), timezone);
}

/** Returns how many receipts it wrote. */
export async function saveExport(invoke: Invoke, request: ExportRequest, path: string): Promise<number> {
  const tally = { receipts: 0 };
  async function* text(): AsyncGenerator<string> {
    // Excel reads a CSV file as UTF-8 only after a byte order mark.
    if (request.format === 'csv') yield '\ufeff';
    for await (const line of readExport(invoke, request, tally)) yield `${line}\n`;
  }
  await writeWhole('export', path, text());
  return tally.receipts;
}

/** Given a folder, it names the file itself. */
export async function saveBackup(
  invoke: Invoke,
  given: string,
  { replace = false } = {},
): Promise<SavedBackup> {
  const { dataFolder: home, hasStore, suggestedName } = await invoke('backup.list', {});
  if (!hasStore) throw new Refusal('not_found', `${home} holds nothing to back up yet.`);
  const path = isFolder(given) || given.endsWith(sep) ? join(given, suggestedName) : given;
  const folder = dirname(path);
  if (!isFolder(folder)) throw new Refusal('invalid_input', `There is no folder ${folder}.`);
  if (isFolder(home) && (realpathSync(folder) + sep).startsWith(realpathSync(home) + sep))
    throw new Refusal('invalid_input', `Keep a backup outside ${home}, so that it outlasts that folder.`);
  if (existsSync(path) && !replace)
    throw new Refusal('exists', `${path} exists already. Choose another name, or replace it with --force.`);

  const { id, ...summary } = await invoke('backup.prepare', {});
  async function* chunks(): AsyncGenerator<Buffer> {
    for (let offset = 0; offset < summary.bytes; offset += CHUNK_BYTES)
      yield Buffer.from((await invoke('backup.download', { id, offset })).base64, 'base64');
  }
  await writeWhole('backup', path, chunks()).catch(async (error: unknown) => {
    // Reading past the end has the gate remove its copy.
    await Promise.allSettled([invoke('backup.download', { id, offset: summary.bytes })]);
    throw error;
  });
  return { path, ...summary };
}

/** Returns how many bytes it sent. */
async function upload(invoke: Invoke, name: string, isLog: boolean): Promise<number> {
  const file = createReadStream(isLog ? `${name}-wal` : name, { highWaterMark: CHUNK_BYTES });
  let offset = 0;
  for await (const chunk of file as AsyncIterable<Buffer>) {
    await invoke('backup.upload', { name, isLog, offset, base64: chunk.toString('base64') });
    offset += chunk.length;
  }
  return offset;
}

/** Sends the file to the gate, unless it is one of the gate's own copies. Returns its path on the gate's machine. */
export async function offerBackup(
  invoke: Invoke,
  file: string,
  { isGateElsewhere = false } = {},
): Promise<string> {
  const { daily, replaced } = await invoke('backup.list', {});
  if (!isGateElsewhere && [...daily, ...replaced].some(({ path }) => path === file)) return file;
  try {
    if (!statSync(file, { throwIfNoEntry: false })?.isFile())
      throw new Error(existsSync(file) ? 'it is not a file' : 'there is no such file');
    const offset = await upload(invoke, file, false);
    if (existsSync(`${file}-wal`)) await upload(invoke, file, true);
    return (await invoke('backup.upload', { name: file, isLast: true, offset, base64: '' })).path;
  } catch (error) {
    if (error instanceof Refusal) throw error;
    throw new Refusal('unreadable_file', `Cannot read ${file}: ${messageOf(error)}.`);
  }
}
