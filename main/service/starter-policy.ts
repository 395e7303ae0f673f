import { readTextFile } from './files.ts';
import { bundledPath } from './places.ts';

export function starterPolicy(timezone = 'UTC'): string {
  return readTextFile(bundledPath('policies', 'starter.yaml')).replace(
    'timezone: UTC',
    `timezone: ${timezone}`,
  );
}
