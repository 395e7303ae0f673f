import { readFileSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratch } from '../../../test/support/scratch.ts';
import { addToApplications, DESKTOP_ID } from './desktop-entry.ts';

test('the entry follows the app when it moves, and is otherwise left alone', () => {
  const XDG_DATA_HOME = scratch();
  const file = join(XDG_DATA_HOME, 'applications', `${DESKTOP_ID}.desktop`);
  addToApplications(['/opt/old/countersign'], 'icon.png', { XDG_DATA_HOME });
  utimesSync(file, 0, 0);
  addToApplications(['/opt/old/countersign'], 'icon.png', { XDG_DATA_HOME });
  expect(statSync(file).mtimeMs).toBe(0);
  addToApplications(['/opt/new/countersign'], 'icon.png', { XDG_DATA_HOME });
  expect(readFileSync(file, 'utf8')).toContain('Exec="/opt/new/countersign"\n');
});
