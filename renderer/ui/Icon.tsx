import type { ReactNode } from 'react';

const RING = 'M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18';
const SHIELD = 'M12 3l7.5 3v5.5c0 4.5-3 7.8-7.5 9.5-4.5-1.7-7.5-5-7.5-9.5V6z';

/** Strokes on a 24-unit grid. */
const PATHS = {
  cards: 'M3 13l2.5-8h13L21 13v6H3zM3 13h5l1.5 3h5l1.5-3h5',
  today: 'M3 18h18M7 18a5 5 0 0 1 10 0M12 6v3M4.5 10.5l2 2M19.5 10.5l-2 2M8 21.5h8',
  laptop: 'M5 5h14v11H5zM2.5 19.5h19',
  server: 'M4 4h16v7H4zM4 13h16v7H4zM8 7.5h.2M8 16.5h.2',
  floor: 'M3 21h18M5 21V4h9v17M14 10h5v11M8.5 8h2M8.5 12h2M8.5 16h2',
  drift: 'M3 18h18M3 18c8 0 9-5 15-11M13 6h6v6',
  mandates: 'M7 3h8l4 4v14H5V3zM9 14l2 2 4-5',
  roles:
    'M9 5a3.5 3.5 0 1 0 0 7 3.5 3.5 0 0 0 0-7M2.5 20c.5-6.5 12.5-6.5 13 0M16 5.3c3.5 1 3.5 5.4 0 6.4M18.5 15.5c1.8.8 2.8 2.3 3 4.5',
  catalog: 'M4 4h6v6H4zM14 4h6v6h-6zM4 14h6v6H4zM14 14h6v6h-6z',
  company: 'M3 8h18v12H3zM9 8V4h6v4M3 13h18M12 12v3',
  tools: 'M3 5h18v14H3zM7 10l3 2.5L7 15M13 15h4',
  grants: 'M3 6h18v4a2 2 0 0 0 0 4v4H3v-4a2 2 0 0 0 0-4zM15 6v2M15 11v2M15 16v2',
  receipts: 'M5 3h14v18l-3.5-2-3.5 2-3.5-2L5 21zM9 8h6M9 12h6',
  policy: SHIELD,
  setup: 'M4 7h9M17 7h3M4 17h3M11 17h9M15 5a2 2 0 1 0 0 4 2 2 0 0 0 0-4M9 15a2 2 0 1 0 0 4 2 2 0 0 0 0-4',
  signature: 'M3 16c4-2 7-8 5.5-10S5 9 6.5 14s4.5-3 6-2-.5 3 1.5 3 3-2 4-2 1 1.5 3 1.5M3 20h18',
  halt: 'M8.5 3h7L21 8.5v7L15.5 21h-7L3 15.5v-7zM8.5 12h7',
  play: 'M7 4.5v15L19 12z',
  pause: 'M8 5v14M16 5v14',
  check: 'M5 12.5l4.5 4.5L19 7',
  close: 'M6 6l12 12M18 6L6 18',
  plus: 'M12 5v14M5 12h14',
  search: 'M10.5 4a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13M15.5 15.5L20 20',
  warning: 'M12 4l9.5 16h-19zM12 10v4.5M12 17.3v.2',
  info: `${RING}M12 11v5M12 7.8v.2`,
  done: `${RING}M8 12.5l3 3 5-6`,
  clock: `${RING}M12 7v5l3 2`,
  verified: `${SHIELD}M9 12l2 2 4-4.5`,
  copy: 'M9 9h11v11H9zM5 15H4V4h11v1',
  eye: 'M2 12c5-9 15-9 20 0-5 9-15 9-20 0M12 9.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5',
  refresh: 'M20 4v5h-5M19.5 9A8 8 0 1 0 20 13',
  download: 'M12 4v11M7.5 11l4.5 4.5 4.5-4.5M4 20h16',
  trash: 'M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13',
  key: 'M8 12a4 4 0 1 0 0 8 4 4 0 0 0 0-8M11 13l9-9M16.5 7.5l3 3',
  bell: 'M5 17c1.5-2 1.5-4 1.5-7a5.5 5.5 0 0 1 11 0c0 3 0 5 1.5 7zM10 20.5h4',
  arrow: 'M5 12h14M13 6l6 6-6 6',
  chevron: 'M9 6l6 6-6 6',
};

export type IconName = keyof typeof PATHS;

/** Decoration only: the text beside it carries the meaning. */
export function Icon({ name, size = 16 }: { name: IconName; size?: number }): ReactNode {
  return (
    <svg className="icon" width={size} height={size} viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
