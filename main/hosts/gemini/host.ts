import { hookedHost, type HostParts } from '../common/hooked-host.ts';
import { geminiAdapter } from './adapter.ts';
import { geminiHook } from './hook.ts';
import { geminiSetup } from './settings.ts';

export function geminiHost(parts: HostParts) {
  const { status, install, uninstall, ...host } = hookedHost(
    parts,
    'gemini',
    geminiSetup(parts),
    geminiHook(parts.home),
  );
  return {
    ...host,
    adapter: geminiAdapter(parts.env),
    commands: { 'gemini.status': status, 'gemini.install': install, 'gemini.uninstall': uninstall },
  };
}
