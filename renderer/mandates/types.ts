import type { CommandOutput } from '../../main/protocol/client.ts';

export type JobSummary = CommandOutput<'mandate.list'>[number];
export type JobDetail = CommandOutput<'mandate.status'>;
export type Track = JobDetail['tracks'][number];
export type RuleView = Track['rules'][number];
export type DriftView = Track['drift'][number];
