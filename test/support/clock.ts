/** A clock that moves only when told to. */
export function fakeClock(start = '2026-03-10T12:00:00Z') {
  let now = Date.parse(start);
  let elapsed = 0;
  const timers = new Set<{ due: number; action: () => void }>();
  return {
    now: () => now,
    after(milliseconds: number, action: () => void) {
      const timer = { due: elapsed + Math.max(0, milliseconds), action };
      timers.add(timer);
      return () => void timers.delete(timer);
    },
    /** Time passes, and timers fire in order. */
    advance(milliseconds: number) {
      const end = elapsed + milliseconds;
      for (;;) {
        const [timer] = [...timers]
          .filter(({ due }) => due <= end)
          .sort((first, second) => first.due - second.due);
        const next = timer?.due ?? end;
        now += next - elapsed;
        elapsed = next;
        if (!timer) return;
        timers.delete(timer);
        timer.action();
      }
    },
    dropTimers: () => timers.clear(),
    /** The time changes and no timer notices, as in sleep or when the clock is set. */
    jump(milliseconds: number) {
      now += milliseconds;
    },
  };
}
