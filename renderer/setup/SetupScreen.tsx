import { useEffect, type ReactNode } from 'react';
import { OWN_GATE } from '../../main/protocol/gates.ts';
import { HOOK_HOST_NAMES, HOOK_HOSTS } from '../../main/protocol/hooks.ts';
import { describeSecretStore } from '../../main/protocol/secrets.ts';
import { ErrorBoundary } from '../shell/ErrorBoundary.tsx';
import {
  Button,
  desktop,
  ErrorNotice,
  invoke,
  navigate,
  Page,
  PAGE_GATE,
  useAction,
  useCapabilities,
  useCommand,
  type ScreenProps,
} from '../ui/index.ts';
import { ArcadeSection } from './ArcadeSection.tsx';
import { BackupsSection } from './BackupsSection.tsx';
import { BadgesSection } from './BadgesSection.tsx';
import { ConfinementSection } from './ConfinementSection.tsx';
import { DemoSection } from './DemoSection.tsx';
import { DevicesSection } from './devices/DevicesSection.tsx';
import { GatesSection } from './devices/GatesSection.tsx';
import { PhoneSection } from './devices/PhoneSection.tsx';
import { GapsSection } from './GapsSection.tsx';
import { HermesSection } from './HermesSection.tsx';
import { HostSection } from './HostSection.tsx';
import { ImportSection } from './ImportSection.tsx';
import { PolicySection } from './PolicySection.tsx';
import { PreferencesSection } from './PreferencesSection.tsx';
import { Welcome } from './Welcome.tsx';
import './setup.css';

function scrollTo(section: string | undefined): void {
  const element = document.getElementById(`setup-${section}`);
  element?.scrollIntoView({ block: 'start' });
  element?.focus({ preventScroll: true });
}

/** The sections above grow as they load, so it is followed until the founder does anything. */
function keepInView(section: string): () => void {
  const observer = new ResizeObserver(() => scrollTo(section));
  const listening = new AbortController();
  function stop(): void {
    observer.disconnect();
    listening.abort();
  }
  for (const element of document.querySelectorAll('.setup-section')) observer.observe(element);
  for (const type of ['wheel', 'pointerdown', 'keydown', 'input'])
    window.addEventListener(type, stop, { signal: listening.signal });
  return stop;
}

export function SetupScreen({ id }: ScreenProps): ReactNode {
  const { data: status, error } = useCommand('status', {});
  const capabilities = useCapabilities();
  const secrets = useCommand('secrets.store', {}).data;
  const demo = useAction(() => desktop('startDemo', {}));
  const finish = useAction(async () => {
    await invoke('settings.set', { setup_done: true });
    navigate({ screen: 'cards' });
  });
  const isLoaded = status !== undefined;
  const isFirstRun = isLoaded && !status.setupDone;

  useEffect(() => (id === undefined ? undefined : keepInView(id)), [id, isLoaded]);

  const sections = status && [
    { name: 'hermes', title: 'Hermes', view: <HermesSection /> },
    { name: 'policy', title: 'Policy', view: <PolicySection status={status} /> },
    { name: 'confinement', title: 'Confinement', view: <ConfinementSection status={status} /> },
    { name: 'preferences', title: 'Preferences', view: <PreferencesSection /> },
    { name: 'phone', title: 'Phone', view: <PhoneSection timezone={status.timezone} /> },
    { name: 'gates', title: 'Other gates', view: <GatesSection /> },
    { name: 'devices', title: 'Devices', view: <DevicesSection /> },
    { name: 'gaps', title: 'Not covered', view: <GapsSection /> },
    { name: 'arcade', title: 'Arcade', view: <ArcadeSection /> },
    ...HOOK_HOST_NAMES.map((name) => ({
      name,
      title: HOOK_HOSTS[name].title,
      view: <HostSection host={name} />,
    })),
    { name: 'badges', title: 'Badges', view: <BadgesSection /> },
    { name: 'backups', title: 'Backups', view: <BackupsSection /> },
    { name: 'import', title: 'Import', view: <ImportSection /> },
    { name: 'demos', title: 'Demos', view: <DemoSection /> },
  ];

  return (
    <Page
      title="Setup"
      description="Your agents, your apps, and how cards reach you."
      actions={
        isFirstRun && (
          <>
            <Button icon="play" pending={demo.pending} onClick={() => demo.run()}>
              Try the demo
            </Button>
            <Button variant="primary" pending={finish.pending} onClick={() => finish.run()}>
              Finish setup
            </Button>
          </>
        )
      }
    >
      <ErrorNotice error={error} />
      <ErrorNotice error={finish.error} onDismiss={finish.reset} />
      <ErrorNotice error={demo.error} onDismiss={demo.reset} />
      <div className="setup">
        <div className="stack gap-4">
          {isFirstRun && <Welcome hasPolicy={status.hasPolicy} />}
          {sections?.map(({ name, view }) => (
            <div key={name} id={`setup-${name}`} className="setup-section stack gap-2" tabIndex={-1}>
              <ErrorBoundary>{view}</ErrorBoundary>
            </div>
          ))}
          {capabilities && (
            <p className="muted small">
              Countersign {status?.version}, listening at {status?.url}
              {PAGE_GATE === OWN_GATE ? (
                <>
                  . Its data is in <code>{capabilities.dataFolder}</code>.
                </>
              ) : (
                ' on its own machine.'
              )}{' '}
              {secrets && describeSecretStore(secrets.store)}
            </p>
          )}
        </div>
        <nav className="setup-contents stack" aria-label="On this page">
          {sections?.map(({ name, title }) => (
            <a key={name} href={`#setup/${name}`} onClick={() => scrollTo(name)}>
              {title}
            </a>
          ))}
        </nav>
      </div>
    </Page>
  );
}
