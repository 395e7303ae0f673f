import { expect, test } from 'vitest';
import { addressText, linkText, parseAddress, parseLink } from './pairing.ts';

const usual = { host: '127.0.0.1', port: 8767 };
const link = { address: { host: 'fd7a::1', port: 9000 }, pin: 'p'.repeat(43), code: '-c'.repeat(16) };

test.each([
  ['100.64.0.7', '100.64.0.7:8767'],
  [' box.lan:9000 ', 'box.lan:9000'],
  [':9000', '127.0.0.1:9000'],
  ['fd7a::1', '[fd7a::1]:8767'],
  ['[::]:9000', '[::]:9000'],
])('%s is an address', (typed, meant) => expect(addressText(parseAddress(typed, usual))).toBe(meant));

// A bare number could be a port or a host, and as a host `0` would be every address.
test.each(['', '9000', '0', 'box:', 'box:70000', 'http://box', 'two words'])('"%s" is not', (typed) =>
  expect(() => parseAddress(typed, usual)).toThrow('is not an address'),
);

test('a link is found as a terminal or a chat may have left it', () => {
  const text = linkText(link);
  const pasted = [
    text,
    `\ufeff"${text}"\r\n`,
    text.replace(/.{30}/g, '$&\n  '),
    `Approved.\n${text}\nPaste that link`,
  ];
  expect(pasted.map(parseLink)).toEqual(pasted.map(() => link));
  expect(() => parseLink(text.slice(0, -1))).toThrow('Part of that link is missing');
  expect(() => parseLink('https://t.me/bot?start=x')).toThrow('not a pairing link');
});
