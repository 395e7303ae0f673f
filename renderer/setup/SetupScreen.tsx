import type { ReactNode } from 'react';
import { Page } from '../ui/index.ts';
import { ArcadeSection } from './ArcadeSection.tsx';
import { ClaudeCodeSection } from './ClaudeCodeSection.tsx';
import { HermesSection } from './HermesSection.tsx';
import { ImportSection } from './ImportSection.tsx';

export function SetupScreen(): ReactNode {
  return (
    <Page title="Setup">
      <HermesSection />
      <ArcadeSection />
      <ClaudeCodeSection />
      <ImportSection />
    </Page>
  );
}
