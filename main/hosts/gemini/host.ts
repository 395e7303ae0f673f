import { hookedHost, type HostParts } from '../common/hooked-host.ts';
import { geminiAdapter } from './adapter.ts';
import { geminiHook } from './hook.ts';
import { geminiSetup } from './settings.ts';

export const geminiHost = (parts: HostParts) =>
  hookedHost(parts, 'gemini', geminiAdapter(parts.env), geminiSetup(parts), geminiHook(parts.home));
