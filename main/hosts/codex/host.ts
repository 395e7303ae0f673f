import { hookedHost, type HostParts } from '../common/hooked-host.ts';
import { codexAdapter } from './adapter.ts';
import { codexHook } from './hook.ts';
import { codexSetup } from './settings.ts';

export const codexHost = (parts: HostParts) =>
  hookedHost(parts, 'codex', codexAdapter(parts.env), codexSetup(parts), codexHook(parts.home));
