import type { ComponentProps, ReactNode } from 'react';
import { classes } from './classes.ts';
import { Icon, type IconName } from './Icon.tsx';
import './controls.css';

export interface ButtonProps extends ComponentProps<'button'> {
  /** One `primary` a view. `link` sits inside a sentence. */
  variant?: 'plain' | 'primary' | 'quiet' | 'danger' | 'link';
  small?: boolean;
  icon?: IconName;
  /** Ignores presses but, unlike `disabled`, keeps the keyboard's focus. */
  pending?: boolean;
}

export function Button(props: ButtonProps): ReactNode {
  const { variant = 'plain', small, icon, pending, className, children, onClick, ...rest } = props;
  return (
    <button
      type="button"
      className={classes('button', `button-${variant}`, small && 'button-small', className)}
      aria-disabled={pending || undefined}
      // The second click of a double click would act twice, or on whatever has moved under the pointer.
      onClick={(event) => (pending || event.detail > 1 ? event.preventDefault() : onClick?.(event))}
      // A held Enter would otherwise press whatever button comes to have the focus next.
      onKeyDown={(event) => event.repeat && event.key === 'Enter' && event.preventDefault()}
      {...rest}
    >
      {icon && <Icon name={icon} size={small ? 14 : 16} />}
      {children}
    </button>
  );
}
