import { useEffect, useRef, useState, type ReactNode } from 'react';
import type { Screen } from '../../main/protocol/events.ts';
import { areAllHalted } from '../../main/protocol/gates.ts';
import {
  Button,
  desktop,
  ErrorNotice,
  navigate,
  useAction,
  useCommand,
  useGates,
  useHasUnsavedWork,
  useShortcuts,
} from '../ui/index.ts';
import { Banners } from './Banners.tsx';
import { ErrorBoundary } from './ErrorBoundary.tsx';
import { GateBanners, GateNotReached } from './GateBanners.tsx';
import { SCREENS } from './screens.ts';
import { ShortcutsDialog } from './ShortcutsDialog.tsx';
import { Sidebar } from './Sidebar.tsx';
import { useGuardedRoute } from './use-guarded-route.tsx';
import './shell.css';

const GO_TO = Object.fromEntries(
  Object.entries(SCREENS).flatMap(([screen, { shortcut }]) =>
    shortcut ? [[shortcut, () => navigate({ screen: screen as Screen })]] : [],
  ),
);

export function Shell(): ReactNode {
  const { route, discards, question } = useGuardedRoute();
  const status = useCommand('status', {});
  const halt = useAction(() => desktop('haltAll', {}));
  const { shown, others } = useGates();
  // What a gate last said may be untrue by now, so it is taken away, unless that would lose typed work.
  const isCovered = !useHasUnsavedWork() && shown?.problem !== undefined;
  const [showShortcuts, setShowShortcuts] = useState(false);
  const main = useRef<HTMLElement>(null);
  const View = SCREENS[route.screen].view;

  useShortcuts({ 'Mod+.': halt.run }, { overDialogs: true });
  useShortcuts({
    ...GO_TO,
    '/': () => main.current?.querySelector<HTMLElement>('[type=search]')?.focus(),
    '?': () => setShowShortcuts(true),
  });

  // Tab then leads into the new screen, not through the rest of the sidebar.
  useEffect(() => {
    if (!main.current?.contains(document.activeElement)) main.current?.focus();
  }, [route.screen]);

  return (
    <div className="shell">
      <Sidebar current={route.screen}>
        <ErrorNotice error={halt.error} />
        {/* Resume is on the banner, so that a double click here cannot undo the halt. */}
        <Button
          variant="danger"
          icon="halt"
          disabled={areAllHalted([
            { ...shown, halted: !shown?.problem && Boolean(status.data?.halt) },
            ...others,
          ])}
          onClick={() => halt.run()}
        >
          Halt all agents
        </Button>
        <Button variant="quiet" small onClick={() => setShowShortcuts(true)}>
          Keyboard shortcuts <kbd>?</kbd>
        </Button>
      </Sidebar>
      <main ref={main} className="stack" tabIndex={-1}>
        <GateBanners isCovered={isCovered} />
        {!shown?.problem && <Banners status={status.data} error={status.error} />}
        <div className="shell-screen">
          <ErrorBoundary key={`${route.screen} ${discards}`}>
            {isCovered ? <GateNotReached gate={shown} /> : !route.gate && <View id={route.id} />}
          </ErrorBoundary>
        </div>
      </main>
      {showShortcuts && <ShortcutsDialog onClose={() => setShowShortcuts(false)} />}
      {question}
    </div>
  );
}
