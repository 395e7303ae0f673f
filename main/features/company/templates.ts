import { readFileSync } from 'node:fs';
import { decodeText } from '../../../engine/text/decode.ts';
import { bundledPath } from '../../system/paths.ts';

export function templateText(name: string): string {
  return decodeText(readFileSync(bundledPath('policies/companies', `${name}.yaml`)));
}
