// The keys by which a gate and a paired computer know each other. No authority signs them: each side pins the other's.
import { hash, X509Certificate } from 'node:crypto';
import type { TLSSocket } from 'node:tls';
import { orUndefined } from './or-undefined.ts';

/** Both are PEM. */
export interface TlsIdentity {
  key: string;
  cert: string;
}

/** Neither side checks a certificate against an authority, so whoever uses these must compare `peerPin`. */
export const PINNED_TLS = { minVersion: 'TLSv1.3', rejectUnauthorized: false } as const;

/** P-256, because Electron's TLS library and Node's both take it. Only the key counts, so the certificate's dates do not. */
export async function newTlsIdentity(): Promise<TlsIdentity> {
  const { generate } = await import('selfsigned');
  const subject = [{ name: 'commonName', value: 'countersign' }];
  const made = await generate(subject, { keyType: 'ec', curve: 'P-256', algorithm: 'sha256' });
  return { key: made.private, cert: made.cert };
}

/** The SHA-256 of a certificate's public key. */
export function pinOf(certificate: string | Buffer): string {
  const { publicKey } = new X509Certificate(certificate);
  return hash('sha256', publicKey.export({ type: 'spki', format: 'der' }), 'base64url');
}

/** The pin of the key that the other side has proved to hold, if it showed one. */
export function peerPin(socket: TLSSocket): string | undefined {
  const raw: Buffer | undefined = socket.getPeerCertificate()?.raw;
  return raw && orUndefined(() => pinOf(raw));
}
