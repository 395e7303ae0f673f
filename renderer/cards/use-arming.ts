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
  const [state, setState] = useState({ subject, armed: false });
  if (state.subject !== subject) setState({ subject, armed: false });

  useEffect(() => {
    if (state.armed) return;
    let timer: ReturnType<typeof setTimeout> | undefined;
    // The wait starts once a frame has been drawn: a long card takes time, and a hidden window draws none.
    let frame = requestAnimationFrame(() => {
      frame = requestAnimationFrame(() => {
        timer = setTimeout(() => setState({ ...state, armed: true }), ARMING_DELAY);
      });
    });
    return () => {
      cancelAnimationFrame(frame);
      clearTimeout(timer);
    };
  }, [state]);

  const { armed } = state;
  return { armed, press: (action) => (armed ? action() : setState({ subject, armed: false })) };
}
