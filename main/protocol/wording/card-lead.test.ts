import { expect, test } from 'vitest';
import { exampleCard } from '../../../test/support/desktop-cards.ts';
import { headlineOf, leadOf, otherEffects } from './card-lead.ts';

const hazard = (kind, text) => ({ kind, text, subject: text });
const [push, wipe] = [hazard('publishes', 'Pushes'), hazard('destroys', 'Deletes')];
const run = (program, ...hazards) => ({ does: 'run', program, words: [], hazards });
const file = (does, path, ...hazards) => ({ does, path, place: 'outside', hazards });
const report = (...effects) => ({ home: '/home/ann', effects });

test('the most serious comes first, but after what the policy asks about, and nothing comes twice', () => {
  const both = report(run('git', push, push), file('delete', '/a', wipe));
  expect(leadOf(both)).toEqual(['Deletes', 'Pushes']);
  expect(leadOf(both, { hazards: [push], sentences: ['Reads a'] })).toEqual(['Pushes', 'Reads a', 'Deletes']);
});

test('a headline has the effect, the sum and who acts, and is the title where there is no effect', () => {
  const money = { amount: '38', currency: 'USD', spentToday: '0' };
  const card = exampleCard({ lead: ['Pays a\u202e', 'Sends mail'], money, role: 'billing', via: 'ceo' });
  expect(headlineOf(card)).toBe('Pays a\\u{202e} (and 1 more effect) · $38.00 · billing (via ceo)');
  expect(headlineOf(exampleCard())).toBe(exampleCard().title);
});

test('other effects leave out only what is slight, or said already', () => {
  const input = { command: 'cd /; /bin/rm /a && npm run deploy' };
  const lead = ['Deletes', 'Reads /asked', 'Moves /a and 1 more'];
  const others = (...effects) => otherEffects({ report: report(...effects), input, lead }).effects;
  const [read, deleted] = [file('read', '/r'), [file('delete', '/a', wipe), file('delete', '/b', wipe)]];
  expect(others(run('rm'), deleted[0], file('enter', '/'), read, file('read', '/asked'))).toEqual([read]);
  expect(others(run('npm'), run('vercel'))).toEqual([run('vercel')]);
  expect(others(...deleted)).toEqual(deleted);
  const moved = ['/a', '/b'].map((path) => file('delete', path, hazard('destroys', 'Moves /a and 1 more')));
  expect(others(...moved)).toEqual([moved[1]]);
});
