// The link that pairs a computer with a gate, and the addresses in it.
import { z } from 'zod';
import { Refusal } from './errors.ts';

export interface Address {
  host: string;
  port: number;
}

export const USUAL_ADDRESS: Address = { host: '127.0.0.1', port: 8767 };

export interface PairingLink {
  address: Address;
  /** Of the gate's key. */
  pin: string;
  /** Good once. */
  code: string;
}

/** Raised only when an older tray could no longer be served. */
export const DEVICE_PROTOCOL = 'v1';

/** What a computer sends with a link's code, and what it is answered. */
export const pairingRequest = z.object({ code: z.string().max(100), name: z.string().max(200) });
export const pairingAnswer = z.object({ deviceId: z.string(), gateName: z.string() });

export const addressText = ({ host, port }: Address): string =>
  `${host.includes(':') ? `[${host}]` : host}:${port}`;

export const isLoopback = (host: string): boolean => /^(?:localhost|127(?:\.\d+){3}|::1)$/i.test(host);

/** Takes `HOST`, `HOST:PORT` or `:PORT`. An IPv6 address needs its brackets only before a port. */
export function parseAddress(typed: string, usual: Address): Address {
  const text = typed.trim();
  const spelt = /^[\da-f]*:[\da-f]*:[\da-f:.]*$/i.test(text) ? `[${text}]` : text;
  const [whole, host, port] = /^(\[[\da-f:.]+\]|(?=.*[a-z.])[\w.-]+)?(?::(\d{1,5}))?$/i.exec(spelt) ?? [];
  if (!whole || Number(port) >= 2 ** 16) {
    throw new Refusal(
      'invalid_input',
      `"${text.slice(0, 80)}" is not an address. Write it as HOST, HOST:PORT or :PORT, such as 100.64.0.7:${USUAL_ADDRESS.port}.`,
    );
  }
  return { host: host?.replace(/[[\]]/g, '') ?? usual.host, port: port ? Number(port) : usual.port };
}

export const linkText = ({ address, pin, code }: PairingLink): string =>
  `countersign://${addressText(address)}/${pin}/${code}`;

/** A terminal may have wrapped the link, and the words around it may have been copied with it. */
export function parseLink(pasted: string): PairingLink {
  const text = pasted.replace(/\s+/g, '');
  const [, address, pin, code] = /countersign:\/\/([^/]+)\/([\w-]{43})\/([\w-]{32})/.exec(text) ?? [];
  if (address && pin && code) return { address: parseAddress(address, USUAL_ADDRESS), pin, code };
  throw new Refusal(
    'invalid_link',
    text.includes('countersign://')
      ? 'Part of that link is missing. Copy all of it.'
      : 'That is not a pairing link. One starts with countersign://, and `countersign pair` prints it.',
  );
}
