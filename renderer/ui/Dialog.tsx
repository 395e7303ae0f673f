import { useEffect, useId, useRef, type ReactNode } from 'react';
import { Button } from './Button.tsx';
import { classes } from './classes.ts';
import './layout.css';

interface DialogProps {
  title: string;
  onClose: () => void;
  /** Buttons to put after Cancel. Without any, Cancel reads "Close". */
  actions?: ReactNode;
  wide?: boolean;
  children: ReactNode;
}

/** Modal, and open for as long as it is rendered. Escape closes it. */
export function Dialog({ title, onClose, actions, wide, children }: DialogProps): ReactNode {
  const element = useRef<HTMLDialogElement>(null);
  const titleId = useId();

  useEffect(() => {
    const dialog = element.current;
    const opener = document.activeElement;
    dialog?.showModal();
    dialog?.querySelector<HTMLElement>('input, textarea, select')?.focus();
    return () => {
      dialog?.close();
      if (opener instanceof HTMLElement) opener.focus();
    };
  }, []);

  return (
    <dialog
      ref={element}
      className={classes('dialog', wide && 'dialog-wide')}
      aria-labelledby={titleId}
      onCancel={(event) => {
        event.preventDefault();
        event.stopPropagation();
        onClose();
      }}
    >
      <h2 id={titleId} className="dialog-title" tabIndex={-1}>
        {title}
      </h2>
      <div className="dialog-body" tabIndex={0}>
        {children}
      </div>
      <footer className="dialog-actions">
        <Button onClick={onClose}>{actions ? 'Cancel' : 'Close'}</Button>
        {actions}
      </footer>
    </dialog>
  );
}
