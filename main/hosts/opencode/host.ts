import { hookedHost, type HostParts } from '../common/hooked-host.ts';
import { openCodeAdapter } from './adapter.ts';
import { openCodeHook } from './hook.ts';
import { openCodeSetup } from './settings.ts';

export function openCodeHost(parts: HostParts) {
  const hook = openCodeHook(parts.home);
  const { status, install, uninstall, ...host } = hookedHost(parts, 'opencode', openCodeSetup(parts), hook);
  return {
    ...host,
    adapter: openCodeAdapter(parts.env),
    commands: { 'opencode.status': status, 'opencode.install': install, 'opencode.uninstall': uninstall },
  };
}
