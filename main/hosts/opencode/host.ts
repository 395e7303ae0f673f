import { hookedHost, type HostParts } from '../common/hooked-host.ts';
import { openCodeAdapter } from './adapter.ts';
import { openCodeHook } from './hook.ts';
import { openCodeSetup } from './settings.ts';

export const openCodeHost = (parts: HostParts) =>
  hookedHost(parts, 'opencode', openCodeAdapter(parts.env), openCodeSetup(parts), openCodeHook(parts.home));
