import type { CompanyView } from '../../main/protocol/company.ts';
import { visible } from '../../main/protocol/text.ts';

/** A pitch often promises that the founder approves what ships, which is not so at every setting. */
export function pitchOf({ pitch, setting }: Pick<CompanyView, 'pitch' | 'setting'>): string {
  return `${visible(pitch)} ${setting === 'yolo' ? 'At yolo, ships in its apps run with no card.' : ''}`.trim();
}
