import { readTextFile } from '../../system/files.ts';
import { bundledPath } from '../../system/paths.ts';

export function starterPolicy(timezone = 'UTC'): string {
  return readTextFile(bundledPath('policies', 'starter.yaml')).replace(
    'timezone: UTC',
    `timezone: ${timezone}`,
  );
}
