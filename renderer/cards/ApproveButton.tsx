import { useRef, type ReactNode } from 'react';
import { Button, type ButtonProps } from '../ui/index.ts';
import type { Arming } from './use-arming.ts';

interface ApproveButtonProps extends Pick<ButtonProps, 'variant' | 'pending' | 'disabled' | 'children'> {
  arming: Arming;
  onApprove: () => void;
}

/** Counts only a press that both began and ended while it was armed. */
export function ApproveButton({ arming, pending, onApprove, ...button }: ApproveButtonProps): ReactNode {
  const beganEarly = useRef(false);

  return (
    <Button
      variant="primary"
      icon="signature"
      className="approve"
      aria-disabled={!arming.armed || pending || undefined}
      onPointerDown={() => (beganEarly.current = !arming.armed)}
      onKeyDownCapture={(event) => (beganEarly.current = event.repeat || !arming.armed)}
      onClick={() => {
        if (!beganEarly.current || !arming.armed) arming.press(onApprove);
        beganEarly.current = false;
      }}
      {...button}
    />
  );
}
