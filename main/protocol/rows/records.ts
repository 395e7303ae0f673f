import { z } from 'zod';
import * as backup from '../backup.ts';
import { command, gives, noInput } from '../declaration.ts';
import * as imports from '../import.ts';
import type * as receipt from '../receipt.ts';
import * as input from '../receipt-filter.ts';

export const rows = {
  // Receipts
  'receipts.list': command('anyone', 'reads', input.pageRequest, gives<receipt.ReceiptPage>()),
  'receipts.get': command('no-agents', 'reads', input.oneReceipt, gives<receipt.ReceiptHistory>()),
  'receipts.inDoubt': command('no-agents', 'reads', noInput, gives<receipt.Receipt[]>()),
  'receipts.resolve': command('anyone', 'loosens', input.resolution, gives<receipt.Receipt>()),
  'receipts.verify': command('anyone', 'reads', noInput, gives<receipt.Verification>()),
  'receipts.erase': command('anyone', 'loosens', input.erasureRequest, gives<receipt.Erasure>()),

  // Backups
  'backup.list': command('no-agents', 'reads', noInput, gives<backup.BackupListing>()),
  'backup.prepare': command('no-agents', 'changes', noInput, gives<backup.BackupSummary & { id: string }>()),
  'backup.download': command('no-agents', 'changes', backup.downloadRequest, gives<{ base64: string }>()),
  'backup.upload': command('no-agents', 'changes', backup.uploadChunk, gives<{ path: string }>()),
  'backup.review': command('no-agents', 'reads', backup.source, gives<backup.RestoreReview>()),
  'backup.restore': command('no-agents', 'loosens', backup.reviewedSource, gives<backup.Restored>()),

  // Importing from Arcade for Hermes
  'import.find': command('founder', 'reads', noInput, gives<imports.Leftovers>()),
  'import.receipts': command('founder', 'changes', imports.leftover, gives<imports.ReceiptImport>()),
  'import.previewPolicy': command('founder', 'reads', imports.leftover, gives<imports.FoundPolicy>()),
  'import.policy': command('founder', 'loosens', imports.previewedPolicy, gives()),
  'import.halt': command('founder', 'tightens', z.object({ reason: z.string() }), gives()),
};
