import { expect, test } from 'vitest';
import { effectGroups } from './effects.ts';

const project = '/home/ann/shop';
const groupsOf = (...effects) => effectGroups({ home: '/home/ann', project, effects });

test('part of a folder is not shown as the folder itself', () => {
  const deleted = (descent) => ({ does: 'delete', path: `${project}/src`, place: 'project', descent });
  expect(groupsOf(deleted({}), deleted({ names: ['*.pyc'] }))).toEqual([
    { heading: 'Deletes', items: ['files in src', '*.pyc in src'] },
  ]);
});

test('where a call works is said only if it leaves the project', () => {
  expect(groupsOf({ does: 'enter', path: project, place: 'project' })).toEqual([]);
  expect(groupsOf({ does: 'enter', path: '/home/ann', place: 'outside' })).toEqual([
    { heading: 'Works in', items: ['~'] },
  ]);
});
