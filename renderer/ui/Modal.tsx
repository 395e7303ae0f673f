import { useEffect, useId, useRef, type ReactNode, type SyntheticEvent } from 'react';
import { classes } from './classes.ts';
import './layout.css';

interface ModalProps {
  title: string;
  onEscape: () => void;
  onChange?: (event: SyntheticEvent) => void;
  buttons: ReactNode;
  wide?: boolean;
  children: ReactNode;
}

/** Escape first ends a composition, or closes an editor's search. */
const isUnusedEscape = ({ key, isComposing, defaultPrevented }: KeyboardEvent): boolean =>
  key === 'Escape' && !isComposing && !defaultPrevented;

/** The frame of every dialog. It is open for as long as it is rendered. */
export function Modal({ title, onEscape, onChange, buttons, wide, children }: ModalProps): ReactNode {
  const element = useRef<HTMLDialogElement>(null);
  const titleId = useId();

  useEffect(() => {
    const dialog = element.current;
    const opener = document.activeElement;
    dialog?.showModal();
    dialog?.querySelector<HTMLElement>('input, select, [data-default]')?.focus();
    return () => {
      dialog?.close();
      if (opener instanceof HTMLElement) opener.focus();
    };
  }, []);

  function escape(event: SyntheticEvent): void {
    event.preventDefault();
    event.stopPropagation();
    onEscape();
  }

  return (
    <dialog
      ref={element}
      className={classes('dialog', wide && 'dialog-wide')}
      aria-labelledby={titleId}
      // Chromium lets a page refuse only the first `cancel` in a row, so the key itself is caught too.
      onKeyDown={(event) => isUnusedEscape(event.nativeEvent) && escape(event)}
      onCancel={escape}
      onChange={onChange}
    >
      <h2 id={titleId} className="dialog-title" tabIndex={-1}>
        {title}
      </h2>
      <div className="dialog-body scroller stack gap-3" tabIndex={0}>
        {children}
      </div>
      <footer className="dialog-actions">{buttons}</footer>
    </dialog>
  );
}
