import { Fragment, useId, type ReactNode } from 'react';
import { classes } from './classes.ts';
import './layout.css';

interface Titled {
  description?: ReactNode;
  actions?: ReactNode;
  children?: ReactNode;
}

/** The frame of a screen. With `fill`, the children share the window's height and scroll by themselves. */
export function Page(props: Titled & { title: string; fill?: boolean }): ReactNode {
  const { title, description, actions, fill, children } = props;
  return (
    <div className="page stack">
      <header className="page-header line gap-4">
        <div className="grow">
          <h1>{title}</h1>
          {description && <p className="muted">{description}</p>}
        </div>
        {actions && <Row>{actions}</Row>}
      </header>
      <div
        className={classes('page-body scroller stack gap-4', fill && 'page-fill')}
        tabIndex={fill ? undefined : 0}
      >
        {children}
      </div>
    </div>
  );
}

/** With `flush`, the body has no padding: for a table or a list. */
export function Panel(props: Titled & { title?: ReactNode; flush?: boolean; className?: string }): ReactNode {
  const { title, description, actions, flush, className, children } = props;
  const titleId = useId();
  return (
    <section className={classes('panel', className)} aria-labelledby={title ? titleId : undefined}>
      {title && (
        <header className="panel-header inset line gap-4">
          <div className="grow">
            <h2 id={titleId}>{title}</h2>
            {description && <p className="muted">{description}</p>}
          </div>
          {actions && <Row>{actions}</Row>}
        </header>
      )}
      {children && (
        <div className={classes('stack', flush ? 'panel-flush' : 'panel-body gap-3')}>{children}</div>
      )}
    </section>
  );
}

interface Spaced {
  /** A step of the `--space-N` scale. */
  gap?: 1 | 2 | 3 | 4;
  className?: string;
  children?: ReactNode;
}

export function Stack({ gap = 3, className, children }: Spaced): ReactNode {
  return <div className={classes('stack', `gap-${gap}`, className)}>{children}</div>;
}

/** `end` lines a button up with the labelled field beside it. `spread` pushes the children apart. */
export function Row(props: Spaced & { end?: boolean; spread?: boolean }): ReactNode {
  const { gap = 2, end, spread, className, children } = props;
  return (
    <div className={classes('row', `gap-${gap}`, end && 'row-end', spread && 'row-spread', className)}>
      {children}
    </div>
  );
}

/** A part of a card, a receipt or a review, under a small heading. */
export function Section(props: { heading: string; action?: ReactNode; children: ReactNode }): ReactNode {
  return (
    <Stack gap={2}>
      <Row spread>
        <h3 className="eyebrow">{props.heading}</h3>
        {props.action}
      </Row>
      {props.children}
    </Stack>
  );
}

/** Names and values. One whose value is absent is left out. */
export function Facts({ facts }: { facts: Record<string, ReactNode> }): ReactNode {
  const present = Object.entries(facts).filter(([, value]) => value || value === 0);
  return (
    <dl className="facts">
      {present.map(([name, value]) => (
        <Fragment key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </Fragment>
      ))}
    </dl>
  );
}
