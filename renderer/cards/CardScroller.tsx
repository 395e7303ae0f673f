import { useEffect, useRef, useState, type ReactNode } from 'react';
import { Button } from '../ui/index.ts';

/** A scrolling area that says when there is more below, so that blank lines cannot hide the end of a call. */
export function CardScroller({ children }: { children: ReactNode }): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const end = useRef<HTMLDivElement>(null);
  const [moreBelow, setMoreBelow] = useState(false);

  useEffect(() => {
    const observer = new IntersectionObserver((entries) => setMoreBelow(!entries.at(-1)?.isIntersecting), {
      root: scroller.current,
    });
    if (end.current) observer.observe(end.current);
    return () => observer.disconnect();
  }, []);

  return (
    <div className="card-body">
      <div
        ref={scroller}
        className="card-scroller scroller"
        tabIndex={0}
        role="group"
        aria-label="The whole card"
      >
        <div className="stack gap-4">{children}</div>
        <div ref={end} />
      </div>
      {moreBelow && (
        <Button
          small
          className="card-more"
          onClick={() => scroller.current?.scrollBy({ top: scroller.current.clientHeight - 60 })}
        >
          More below ↓
        </Button>
      )}
    </div>
  );
}
