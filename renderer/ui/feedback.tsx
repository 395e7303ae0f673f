import type { ReactNode } from 'react';
import { visibleLines } from '../../main/protocol/text.ts';
import { Button } from './Button.tsx';
import { Icon, type IconName } from './Icon.tsx';
import './feedback.css';

const NOTICE_ICONS = { accent: 'info', good: 'done', warning: 'warning', danger: 'warning' } as const;

interface NoticeProps {
  tone?: keyof typeof NOTICE_ICONS;
  title?: ReactNode;
  actions?: ReactNode;
  children?: ReactNode;
}

export function Notice({ tone = 'accent', title, actions, children }: NoticeProps): ReactNode {
  return (
    <div className={`notice tone-${tone}`} role={tone === 'danger' ? 'alert' : 'status'}>
      <Icon name={NOTICE_ICONS[tone]} />
      <div className="grow">
        {title && <p className="notice-title">{title}</p>}
        {children}
      </div>
      {actions && <div className="notice-actions">{actions}</div>}
    </div>
  );
}

/** Nothing, unless there is an error. */
export function ErrorNotice({ error, onDismiss }: { error?: string; onDismiss?: () => void }): ReactNode {
  const dismiss = onDismiss && (
    <Button small onClick={onDismiss}>
      Dismiss
    </Button>
  );
  return (
    error && (
      <Notice tone="danger" actions={dismiss}>
        <p className="notice-lines">{visibleLines(error)}</p>
      </Notice>
    )
  );
}

/** One notice for a list of warnings; nothing for an empty list. */
export function Warnings({ warnings, title }: { warnings: readonly string[]; title?: string }): ReactNode {
  const [first, second] = warnings;
  if (first === undefined) return null;
  return (
    <Notice tone="warning" title={title}>
      {second === undefined ? (
        visibleLines(first)
      ) : (
        <ul>
          {warnings.map((warning, index) => (
            <li key={index}>{visibleLines(warning)}</li>
          ))}
        </ul>
      )}
    </Notice>
  );
}

interface EmptyStateProps {
  icon: IconName;
  title: string;
  actions?: ReactNode;
  /** What will appear here, and how to make it. */
  children?: ReactNode;
}

export function EmptyState({ icon, title, actions, children }: EmptyStateProps): ReactNode {
  return (
    <div className="empty-state stack gap-2">
      <span className="empty-state-icon disc">
        <Icon name={icon} size={24} />
      </span>
      <h2>{title}</h2>
      {children && <p className="muted">{children}</p>}
      {actions && <div className="row gap-2">{actions}</div>}
    </div>
  );
}

/** A query's error, and its children once there is data. */
export function Loaded<Data>(props: {
  query: { data?: Data; error?: string };
  children: (data: Data) => ReactNode;
}): ReactNode {
  const { query, children } = props;
  return (
    <>
      <ErrorNotice error={query.error} />
      {query.data !== undefined && children(query.data)}
      {query.data === undefined && !query.error && <p className="loading muted">Loading…</p>}
    </>
  );
}

/** Without a `value`, it shows that something is under way. */
export function Progress(props: { label: string; value?: number; max?: number }): ReactNode {
  return <progress className="progress" aria-label={props.label} value={props.value} max={props.max} />;
}
