import type { CommandOutput } from '../../main/protocol/client.ts';

export type Status = CommandOutput<'company.status'>;
export type Company = NonNullable<Status['company']>;
export type Setting = Company['setting'];
export type Change = CommandOutput<'company.preview'>;
export type Offer = CommandOutput<'company.templates'>['templates'][number];
export type Step = NonNullable<Status['attempt']>['steps'][number];
