import { sha256 } from '../../../engine/hashes.ts';
import { RELAY_PREFIX } from '../../protocol/relay.ts';

/** Model providers allow 64 characters. */
const LONGEST_NAME = 64 - RELAY_PREFIX.length;
const HASH_LENGTH = 6;

/**
 * A name that every client accepts and none rewrites. A hash keeps names apart where they had to be cut,
 * or where `isTaken` says that another tool came to the same one.
 */
export function safeName(name: string, isTaken: (candidate: string) => boolean): string {
  const plain = name.replace(/\W/g, '_');
  if (plain.length <= LONGEST_NAME && !isTaken(plain)) return plain;
  return `${plain.slice(0, LONGEST_NAME - HASH_LENGTH - 1)}_${sha256(name).slice(0, HASH_LENGTH)}`;
}
