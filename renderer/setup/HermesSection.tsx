// A starting point: one panel of Setup.
import type { ReactNode } from 'react';
import { Panel } from '../ui/index.ts';

export function HermesSection(): ReactNode {
  return <Panel title="Hermes" />;
}
