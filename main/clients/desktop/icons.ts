import { bundledPath } from '../../system/paths.ts';

export type IconState = 'running' | 'marked' | 'waiting' | 'halted';

export function iconPath(name: IconState | `${IconState}Template` | 'window'): string {
  return bundledPath('assets', 'icons', `${name}.png`);
}
