import { readTextFile } from '../../system/files.ts';
import { bundledPath } from '../../system/paths.ts';

export function starterPolicy(timezone = 'UTC'): string {
  const text = readTextFile(bundledPath('policies', 'starter.yaml'));
  return text.replace('timezone: UTC', `timezone: ${timezone}`);
}
