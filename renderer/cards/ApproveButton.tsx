import { useRef, type ReactNode } from 'react';
import { Button, type ButtonProps } from '../ui/index.ts';
import type { AnswerDelay } from './use-answer-delay.ts';

interface ApproveButtonProps extends Pick<
  ButtonProps,
  'variant' | 'icon' | 'pending' | 'disabled' | 'children'
> {
  delay: AnswerDelay;
  onApprove: () => void;
}

/** Counts only a press that both began and ended after the delay was over. */
export function ApproveButton({ delay, pending, onApprove, ...button }: ApproveButtonProps): ReactNode {
  const beganEarly = useRef(false);

  return (
    <Button
      variant="primary"
      icon="signature"
      className="approve"
      aria-disabled={!delay.isOver || pending || undefined}
      onPointerDown={() => (beganEarly.current = !delay.isOver)}
      onKeyDownCapture={(event) => (beganEarly.current = event.repeat || !delay.isOver)}
      onClick={() => {
        if (!beganEarly.current || !delay.isOver) delay.press(onApprove);
        beganEarly.current = false;
      }}
      {...button}
    />
  );
}
