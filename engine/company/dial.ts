/** The dial, from loosest to strictest. */
export const DIAL_SETTINGS = ['yolo', 'founder', 'roles', 'strict'] as const;
export type DialSetting = (typeof DIAL_SETTINGS)[number];

export const DIAL_SUMMARIES: Record<DialSetting, string> = {
  yolo: 'Every role may use every tool, and ships with no card. Safeguards, limits, receipts and halt still hold.',
  founder: 'Every role may use every tool. Each ship waits for your card.',
  roles: 'Each role has only its own apps, and ships only where the spec says, on your card.',
  strict: 'As roles, with every tool pinned by name. A tool that Arcade adds later is denied.',
};

export function grantsEveryTool(setting: DialSetting): boolean {
  return setting === 'yolo' || setting === 'founder';
}
