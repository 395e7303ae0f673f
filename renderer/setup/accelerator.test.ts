import { expect, test } from 'vitest';
import { acceleratorOf } from './accelerator.ts';

const none = { ctrlKey: false, metaKey: false, altKey: false, shiftKey: false };

test.each([
  [{ code: 'KeyH', ctrlKey: true, altKey: true }, 'Control+Alt+H'],
  [{ code: 'Digit9', metaKey: true, shiftKey: true }, 'Super+Shift+9'],
  [{ code: 'F12', ctrlKey: true, shiftKey: true }, 'Control+Shift+F12'],
  [{ code: 'KeyC', ctrlKey: true }, undefined],
  [{ code: 'KeyH' }, undefined],
  [{ code: 'AltLeft', ctrlKey: true, altKey: true }, undefined],
])('%o gives %s', (keys, accelerator) => {
  expect(acceleratorOf({ ...none, ...keys })).toBe(accelerator);
});
