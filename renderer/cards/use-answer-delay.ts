import { useEffect, useState } from 'react';

/** Longer than a double click, and than the time in which a person notices that the screen has changed. */
const ANSWER_DELAY = 700;

export interface AnswerDelay {
  isOver: boolean;
  /** Acts if the delay is over. Otherwise the delay starts again, so that a run of presses never gets through. */
  press: (action: () => void) => void;
}

/** Holds an answer back until `subject` has been in view, unchanged, for a moment. */
export function useAnswerDelay(subject: string): AnswerDelay {
  const [state, setState] = useState({ subject, isOver: false });
  if (state.subject !== subject) setState({ subject, isOver: false });

  useEffect(() => {
    if (state.isOver) return;
    let timer: ReturnType<typeof setTimeout> | undefined;
    // The wait starts once a frame has been drawn: a long card takes time, and a hidden window draws none.
    let frame = requestAnimationFrame(() => {
      frame = requestAnimationFrame(() => {
        timer = setTimeout(() => setState({ ...state, isOver: true }), ANSWER_DELAY);
      });
    });
    return () => {
      cancelAnimationFrame(frame);
      clearTimeout(timer);
    };
  }, [state]);

  const { isOver } = state;
  return { isOver, press: (action) => (isOver ? action() : setState({ subject, isOver: false })) };
}
