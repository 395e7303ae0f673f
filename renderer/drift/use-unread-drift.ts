// A starting point, to be replaced by the drift inbox's own count.

/** The number beside Drift in the sidebar. */
export function useUnreadDrift(): number {
  return 0;
}
