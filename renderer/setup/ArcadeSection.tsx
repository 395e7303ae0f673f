// A starting point: one panel of Setup.
import type { ReactNode } from 'react';
import { Panel } from '../ui/index.ts';

export function ArcadeSection(): ReactNode {
  return <Panel title="Arcade" />;
}
