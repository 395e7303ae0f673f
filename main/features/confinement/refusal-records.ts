// Puts what the sandbox refused on the call's receipt and into its job's drift, and explains the errors that it caused.
import { accessSync, constants } from 'node:fs';
import {
  boundsHint,
  NETWORK_NOTE,
  readErrorLines,
  type Surroundings,
} from '../../../engine/confinement/error-lines.ts';
import {
  describeRefusals,
  storedMessage,
  type SandboxRefusal,
} from '../../../engine/confinement/refusals.ts';
import type { Disk } from '../../../engine/effects/disk.ts';
import { isWithin } from '../../../engine/effects/paths.ts';
import { folderOf } from '../../../engine/mandate/path-rules.ts';
import { maskFor } from '../../../engine/safeguards/mask.ts';
import type { Admission, Mandates } from '../../gate/ports.ts';
import type { Receipts } from '../../gate/receipts/receipts.ts';
import { logError } from '../../system/log.ts';
import { orUndefined } from '../../system/or-undefined.ts';
import { mountAt, type Mount } from './mounts.ts';

interface Started {
  admission: Admission;
  mounts: Mount[];
  cwd: string;
}

/** A host sends its result as soon as the command has ended. */
const MOST_REMEMBERED = 100;
const MOST_ON_A_RECEIPT = 20;

const mayAccess = (path: string, mode: number): boolean =>
  orUndefined(() => (accessSync(path, mode), true)) ?? false;

function couldChange(path: string, disk: Disk): boolean {
  return path === '/' || disk.locate(path).kind
    ? mayAccess(path, constants.W_OK)
    : couldChange(folderOf(path), disk);
}

function surroundingsOf({ admission: { confined }, mounts, cwd }: Started): Surroundings {
  const { disk } = confined.machine;
  return {
    folders: [...new Set([...confined.effects.endsIn, cwd])],
    barrierAt(written) {
      const { path, kind } = disk.locate(written);
      const mount = mountAt(mounts, path)?.kind ?? 'readable';
      const exists = kind !== undefined;
      if (mount === 'empty' || mount === 'masked')
        return !exists || mayAccess(path, constants.R_OK) ? { path, barrier: 'hidden', exists } : undefined;
      const isKernels = ['/proc', '/sys', '/dev'].some((folder) => isWithin(path, folder));
      return mount === 'readable' && !isKernels && couldChange(path, disk)
        ? { path, barrier: 'read-only', exists }
        : undefined;
    },
  };
}

export function refusalRecords(
  receipts: Pick<Receipts, 'get' | 'amend'>,
  mandates: Pick<Mandates, 'noteRefusals'>,
) {
  /** By receipt, oldest first. */
  const started = new Map<string, Started>();

  /** A store that fails must not keep the agent from being told. */
  function record({ confined, receiptId }: Admission, refusals: SandboxRefusal[]): void {
    try {
      const receipt = receipts.get(receiptId);
      if (!receipt || receipt.erased || refusals.length === 0) return;
      const { sandbox_refused: earlier = [] } = receipt;
      const mask = maskFor(confined.call.input);
      const all = [
        ...new Set([...earlier, ...refusals.map((refusal) => mask(storedMessage(refusal)))]),
      ].slice(0, MOST_ON_A_RECEIPT);
      if (all.length > earlier.length) receipts.amend(receipt, { sandbox_refused: all });
      mandates.noteRefusals(confined, refusals);
    } catch (error) {
      logError(error);
    }
  }

  return {
    record,

    onStart(admission: Admission, mounts: Mount[], cwd: string): void {
      started.set(admission.receiptId, { admission, mounts, cwd });
      const [oldest = ''] = started.keys();
      if (started.size > MOST_REMEMBERED) started.delete(oldest);
    },

    /** For a command that failed, whose host sends no error lines. */
    hintFor({ receiptId, sendsErrorLines }: Admission): string | undefined {
      const command = sendsErrorLines ? undefined : started.get(receiptId);
      return command && boundsHint(command.admission.confined.report, surroundingsOf(command));
    },

    explain(receiptId: string, errorLines: string[]): string | undefined {
      const command = started.get(receiptId);
      started.delete(receiptId);
      if (!command) return undefined;
      const { refusals, lacksNetwork } = readErrorLines(errorLines, surroundingsOf(command));
      record(command.admission, refusals);
      return [...describeRefusals(refusals), ...(lacksNetwork ? [NETWORK_NOTE] : [])].join(' ') || undefined;
    },
  };
}
