import { useEffect, useState } from 'react';

/** Longer than a double click, and than the time in which a person notices that the screen has changed. */
const ARMING_DELAY = 700;

export interface Arming {
  armed: boolean;
  /** Runs the action if armed. Otherwise the wait starts again, so that a run of presses never gets through. */
  press: (action: () => void) => void;
}

/** Holds an answer back until `subject` has been in view, unchanged, for a moment. */
export function useArming(subject: string): Arming {
  const [armedFor, setArmedFor] = useState<string>();
  const [earlyPresses, setEarlyPresses] = useState(0);

  useEffect(() => {
    const timer = setTimeout(() => setArmedFor(subject), ARMING_DELAY);
    return () => clearTimeout(timer);
  }, [subject, earlyPresses]);

  const armed = armedFor === subject;
  return { armed, press: (action) => (armed ? action() : setEarlyPresses((count) => count + 1)) };
}
