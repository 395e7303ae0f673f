import { hookedHost, type HostParts } from '../common/hooked-host.ts';
import { claudeCodeAdapter } from './adapter.ts';
import { claudeCodeHook } from './hook.ts';
import { claudeCodeSetup } from './settings.ts';

export function claudeCodeHost(parts: HostParts) {
  const hook = claudeCodeHook(parts.home);
  const { status, install, uninstall, ...host } = hookedHost(
    parts,
    'claude-code',
    claudeCodeSetup(parts),
    hook,
  );
  return {
    ...host,
    adapter: claudeCodeAdapter(parts.env),
    commands: {
      'claudeCode.status': status,
      'claudeCode.install': install,
      'claudeCode.uninstall': uninstall,
    },
  };
}
