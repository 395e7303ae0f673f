import { useRef, type ReactNode } from 'react';
import { Button, classes } from '../ui/index.ts';
import type { Arming } from './use-arming.ts';

interface ApproveButtonProps {
  arming: Arming;
  pending?: boolean;
  disabled?: boolean;
  className?: string;
  onApprove: () => void;
  children: ReactNode;
}

/** Counts only a press that both began and ended while it was armed. */
export function ApproveButton(props: ApproveButtonProps): ReactNode {
  const { arming, pending, disabled, className, onApprove, children } = props;
  const beganEarly = useRef(false);

  return (
    <Button
      variant="primary"
      icon="signature"
      className={classes('approve', className)}
      disabled={disabled}
      aria-disabled={!arming.armed || pending || undefined}
      onPointerDown={() => (beganEarly.current = !arming.armed)}
      onKeyDownCapture={(event) => (beganEarly.current = event.repeat || !arming.armed)}
      onClick={() => {
        if (!beganEarly.current || !arming.armed) arming.press(onApprove);
        beganEarly.current = false;
      }}
    >
      {children}
    </Button>
  );
}
