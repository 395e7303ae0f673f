import { z } from 'zod';
import * as mandates from '../mandates.ts';
import { command, gives } from '../declaration.ts';

export const rows = {
  // Jobs
  'mandate.list': command('anyone', 'refreshes', mandates.nothing, gives<mandates.JobSummary[]>()),
  'mandate.overflow': command('anyone', 'reads', mandates.nothing, gives<string[]>()),
  'mandate.status': command('anyone', 'refreshes', mandates.oneJob, gives<mandates.JobDetail>()),
  'mandate.doctor': command('anyone', 'refreshes', mandates.nothing, gives<mandates.HealthCheck[]>()),
  'mandate.watch': command('anyone', 'loosens', mandates.oneJob, gives<mandates.JobSummary>()),
  'mandate.enforce': command('anyone', 'tightens', mandates.oneJob, gives<mandates.JobSummary>()),
  'mandate.observe': command('anyone', 'loosens', mandates.oneJob, gives<mandates.JobSummary>()),
  'mandate.forget': command('anyone', 'loosens', mandates.oneJob, gives<{ name: string }>()),
  'mandate.pinPrompt': command('founder', 'changes', mandates.seenText, gives<null>()),
  'mandate.scope': command('anyone', 'loosens', mandates.jobForChat, gives<mandates.JobSummary>()),
  'mandate.unscope': command('anyone', 'loosens', mandates.chat, gives<mandates.JobSummary>()),
  'mandate.settings': command('anyone', 'reads', mandates.nothing, gives<mandates.MandateSettings>()),
  'mandate.configure': command(
    'anyone',
    'loosens',
    mandates.settings.partial(),
    gives<mandates.MandateSettings>(),
  ),

  // Mandates
  'mandate.propose': command('anyone', 'loosens', mandates.proposal, gives<mandates.ProposedJob>()),
  'mandate.edit': command('founder', 'changes', mandates.edit, gives<mandates.JobSummary>()),
  'mandate.discard': command('no-agents', 'changes', mandates.oneJob, gives<mandates.JobSummary>()),
  'mandate.approve': command('anyone', 'loosens', mandates.approval, gives<mandates.JobSummary>()),
  'mandate.undo': command('anyone', 'loosens', mandates.oneJob, gives<mandates.JobSummary>()),
  'mandate.export': command('anyone', 'refreshes', mandates.oneJob, gives<mandates.MandateVersion>()),
  'mandate.import': command('no-agents', 'changes', mandates.fileImport, gives<mandates.ImportedJob>()),
  'mandate.found': command('no-agents', 'reads', mandates.nothing, gives<mandates.FoundMandate[]>()),
  'mandate.importFound': command('no-agents', 'changes', mandates.foundImport, gives<mandates.ImportedJob>()),
  'mandate.learn': command('no-agents', 'computes', mandates.recordedRuns, gives<mandates.LearnedFile>()),
  'mandate.check': command('no-agents', 'computes', mandates.callToCheck, gives<mandates.CheckedCall>()),

  // Drift
  'mandate.drift': command('anyone', 'refreshes', mandates.anyJob, gives<mandates.DriftView[]>()),
  'mandate.unread': command('anyone', 'reads', mandates.nothing, gives<number>()),
  'mandate.markRead': command('founder', 'changes', z.strictObject({ ids: z.array(z.int()) }), gives<null>()),
  'mandate.dismiss': command('anyone', 'loosens', mandates.someDrift, gives<null>()),
  'mandate.previewWiden': command(
    'anyone',
    'refreshes',
    mandates.widening,
    gives<mandates.WideningPreview>(),
  ),
  'mandate.widen': command('anyone', 'loosens', mandates.widening, gives<mandates.JobSummary>()),
};
