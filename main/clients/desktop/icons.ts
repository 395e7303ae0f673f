import { bundledPath } from '../../system/paths.ts';

export type Mood = 'running' | 'waiting' | 'halted';

export function iconPath(name: Mood | `${Mood}Template` | 'window'): string {
  return bundledPath('assets', 'icons', `${name}.png`);
}
