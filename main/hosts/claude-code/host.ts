import { hookedHost, type HostParts } from '../common/hooked-host.ts';
import { claudeCodeAdapter } from './adapter.ts';
import { claudeCodeHook } from './hook.ts';
import { claudeCodeSetup } from './settings.ts';

export const claudeCodeHost = (parts: HostParts) =>
  hookedHost(
    parts,
    'claude-code',
    claudeCodeAdapter(parts.env),
    claudeCodeSetup(parts),
    claudeCodeHook(parts.home),
  );
