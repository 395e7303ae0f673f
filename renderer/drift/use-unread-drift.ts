import { useCommand } from '../ui/index.ts';

/** The number beside Drift in the sidebar. */
export function useUnreadDrift(): number {
  return useCommand('mandate.unread', {}).data ?? 0;
}
