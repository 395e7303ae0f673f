import type { Effects } from '../../effects/effects.ts';
import type { ReportFacts } from '../context.ts';

export function projectOf({ startsIn }: Effects, { machine }: ReportFacts): string | undefined {
  return startsIn.find((folder) => folder !== machine.disk.home);
}
