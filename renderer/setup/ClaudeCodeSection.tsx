// A starting point: one panel of Setup.
import type { ReactNode } from 'react';
import { Panel } from '../ui/index.ts';

export function ClaudeCodeSection(): ReactNode {
  return <Panel title="Claude Code" />;
}
