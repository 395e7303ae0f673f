import { existsSync } from 'node:fs';
import { join } from 'node:path';

const folder = join(import.meta.dirname, '../../../shared/cases');

/** Other projects' recorded cases sit beside the checkout and are not part of it. */
export const hasSharedCases = existsSync(folder);
export const sharedCase = (name: string) => join(folder, name);

if (!hasSharedCases) console.warn('Skipped: the tests that read ../shared/cases, which is absent.');
