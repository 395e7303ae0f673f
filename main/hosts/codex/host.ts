import { hookedHost, type HostParts } from '../common/hooked-host.ts';
import { codexAdapter } from './adapter.ts';
import { codexHook } from './hook.ts';
import { codexSetup } from './settings.ts';

export function codexHost(parts: HostParts) {
  const { status, install, uninstall, ...host } = hookedHost(
    parts,
    'codex',
    codexSetup(parts),
    codexHook(parts.home),
  );
  return {
    ...host,
    adapter: codexAdapter(parts.env),
    commands: { 'codex.status': status, 'codex.install': install, 'codex.uninstall': uninstall },
  };
}
