import { QueryClientProvider } from '@tanstack/react-query';
import { createRoot } from 'react-dom/client';
// First, so that a screen's styles come after the shared ones.
import { queryClient } from './ui/index.ts';
import { CardWindow } from './cards/CardWindow.tsx';
import { ErrorBoundary } from './shell/ErrorBoundary.tsx';
import { Shell } from './shell/Shell.tsx';

createRoot(document.getElementById('root') as HTMLElement).render(
  <QueryClientProvider client={queryClient}>
    <ErrorBoundary>{window.location.hash === '#card-window' ? <CardWindow /> : <Shell />}</ErrorBoundary>
  </QueryClientProvider>,
);
