// The control socket of a gateway later than Hermes 0.19. It takes one line of JSON and answers with one.
import fs from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { SECOND } from '../../../engine/durations.ts';
import { isObject, parseObject, sha256 } from '../../../engine/json.ts';
import type { HermesProfile } from './home.ts';
import { readProfileFile } from './profile-files.ts';

function socketOf(owner: HermesProfile): string {
  if (process.platform === 'win32')
    return `\\\\.\\pipe\\hermes-gateway-${sha256(fs.realpathSync(owner.home).toLowerCase()).slice(0, 16)}`;
  const usual = join(owner.home, 'gateway.sock');
  // Where that path is too long for a socket, a file beside it names another.
  return fs.existsSync(usual) ? usual : (readProfileFile(owner, 'gateway.sock.path')?.trim() ?? usual);
}

/** Asks the gateway of `owner` to load the plugins of `profile` again. False if it has no socket, or declines. */
export async function reloadPlugins(owner: HermesProfile, profile: HermesProfile): Promise<boolean> {
  const request = { verb: 'reload-plugins', id: 1, protocol: 1, params: { home: profile.home } };
  try {
    const socket = connect({ path: socketOf(owner), signal: AbortSignal.timeout(30 * SECOND) });
    socket.write(`${JSON.stringify(request)}\n`);
    const result = parseObject(await text(socket))?.result;
    return isObject(result) && result.reloaded === true;
  } catch {
    return false;
  }
}
