// A starting point. The shell passes `ScreenProps`.
import type { ReactNode } from 'react';
import { Page } from '../ui/index.ts';

export function FloorScreen(): ReactNode {
  return <Page title="Floor" />;
}
