import { HOOK_HOST_NAMES } from '../../main/protocol/hooks.ts';
import { hostProgram } from '../../scripts/hosts.js';
import { ensureAppTools } from '../../scripts/test-tools.js';

export function setup() {
  ensureAppTools(['git', 'bubblewrap', 'socat']);
  if (process.platform === 'linux') for (const host of HOOK_HOST_NAMES) hostProgram(host);
}
