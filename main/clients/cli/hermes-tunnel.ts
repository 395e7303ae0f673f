// Installs the plugin on a machine where the app is at the far end of an SSH tunnel.
import { Refusal } from '../../protocol/errors.ts';
import type { ToolListing } from '../../protocol/call.ts';
import { EndpointClient } from './endpoint-client.ts';
import type { Environment } from '../../system/paths.ts';
import { findProfile, hermesRoot } from '../../hosts/hermes/home.ts';
import { installInProfile, refuseToRedirect } from '../../hosts/hermes/install.ts';

const LOOPBACK = ['127.0.0.1', 'localhost', '[::1]'];
const ANSWER_MS = 10_000;

export async function installThroughTunnel(
  env: Environment,
  address: string,
  badges: Record<string, string>,
): Promise<void> {
  const parsed = URL.parse(address);
  if (parsed?.protocol !== 'http:' || !LOOPBACK.includes(parsed.hostname)) {
    throw new Refusal('usage', "--url must be this machine's end of a tunnel, like http://127.0.0.1:8766.");
  }
  const url = parsed.origin;
  for (const [name, badge] of Object.entries(badges)) {
    const profile = findProfile(hermesRoot(env), name);
    refuseToRedirect(profile, url);
    const { tools } = await new EndpointClient(url, badge).send<{ tools: ToolListing[] }>(
      'GET',
      '/v1/tools',
      undefined,
      AbortSignal.timeout(ANSWER_MS),
    );
    installInProfile(profile, { badge, app: { url }, tools });
  }
}
