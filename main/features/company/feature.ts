import type { Feature } from '../../gate/feature.ts';
import type { Store } from '../../gate/store/store.ts';
import { PolicyChanges, type ChangesOptions } from './change.ts';
import { companyCommands, type CommandsOptions } from './commands.ts';
import { draftTool } from './draft-tool.ts';
import { Foundings } from './founding.ts';
import { companyRecords } from './records.ts';

type CompanyOptions = Omit<ChangesOptions & CommandsOptions, 'records'> & { store: Store };

export function companyFeature(given: CompanyOptions) {
  const options = { ...given, records: companyRecords(given.store) };
  const changes = new PolicyChanges(options);
  return {
    commands: companyCommands(options, changes, new Foundings(options, changes)),
    toolSources: [draftTool(options)],
  } satisfies Feature;
}
