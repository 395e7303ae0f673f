import { useState, type ReactNode } from 'react';
import type { ArcadeStatus } from '../../main/protocol/arcade.ts';
import { SECRET_PLACES } from '../../main/protocol/secrets.ts';
import { plural } from '../../main/protocol/text.ts';
import {
  Button,
  ConfirmButton,
  ConfirmDialog,
  CopyButton,
  ErrorNotice,
  Facts,
  Form,
  invoke,
  Loaded,
  navigate,
  Notice,
  Panel,
  Row,
  Tag,
  TextField,
  useAction,
  useCommand,
} from '../ui/index.ts';

function KeyForm({ status, onSaved }: { status: ArcadeStatus; onSaved: () => void }): ReactNode {
  const [key, setKey] = useState('');
  const [baseUrl, setBaseUrl] = useState<string>();
  const save = useAction(async () => {
    await invoke('arcade.setKey', { key, base_url: baseUrl?.trim() });
    onSaved();
  });
  return (
    <Form className="stack gap-2" onSubmit={save.run}>
      <Row end>
        <TextField
          className="grow"
          label="Arcade API key"
          type="password"
          required
          value={key}
          onChange={setKey}
        />
        {baseUrl !== undefined && (
          <TextField className="grow" label="Address" value={baseUrl} onChange={setBaseUrl} />
        )}
        <Button type="submit" pending={save.pending}>
          {save.pending ? 'Checking…' : 'Check and save'}
        </Button>
      </Row>
      <p className="muted small">
        It is kept in {SECRET_PLACES[status.key.store ?? 'keychain']}, and sent only to{' '}
        {baseUrl ?? status.key.baseUrl}.{' '}
        {baseUrl === undefined && (
          <Button variant="link" onClick={() => setBaseUrl(status.settings.base_url)}>
            I host Arcade myself
          </Button>
        )}
      </p>
      <ErrorNotice error={save.error} />
    </Form>
  );
}

function SettingsDialog(props: Pick<ArcadeStatus, 'settings'> & { onClose: () => void }): ReactNode {
  const { settings, onClose } = props;
  const [host, setHost] = useState(settings.verifier_host);
  const [port, setPort] = useState(String(settings.verifier_port));
  const [publicUrl, setPublicUrl] = useState(settings.verifier_public_url ?? '');
  const [timeout, setTimeoutText] = useState(String(settings.timeout_seconds));
  const save = (): Promise<unknown> =>
    invoke('arcade.configure', {
      verifier_host: host.trim(),
      verifier_port: Number(port),
      verifier_public_url: publicUrl.trim() || null,
      timeout_seconds: Number(timeout),
    });
  return (
    <ConfirmDialog title="Arcade settings" label="Save" onConfirm={save} onClose={onClose}>
      <Row>
        <TextField className="grow" label="Verifier host" value={host} onChange={setHost} />
        <TextField label="Verifier port" type="number" value={port} onChange={setPort} />
      </Row>
      <TextField
        label="Public URL"
        hint="Only if your browser reaches the verifier through a proxy or a tunnel."
        value={publicUrl}
        onChange={setPublicUrl}
      />
      <TextField
        label="Seconds to wait for Arcade"
        hint="A draft or ship that takes longer is recorded as “may have run”."
        type="number"
        value={timeout}
        onChange={setTimeoutText}
      />
    </ConfirmDialog>
  );
}

function Account({ status }: { status: ArcadeStatus }): ReactNode {
  const { key, catalog, verifierUrl, sharedPrincipal } = status;
  const [replacing, setReplacing] = useState(false);
  const check = useAction(() => invoke('arcade.checkKey', {}));
  const sync = useAction(() => invoke('catalog.sync', {}));
  const saved = (): void => {
    setReplacing(false);
    check.reset();
    sync.reset();
  };

  if (key.source === 'none' && !key.keychain) {
    return (
      <Notice tone="warning" title="The keychain cannot be reached">
        Unlock it, or start Countersign with <span className="code">ARCADE_API_KEY</span> in its environment.
      </Notice>
    );
  }
  if (key.source === 'none') return <KeyForm status={status} onSaved={saved} />;
  return (
    <>
      <Facts
        facts={{
          Key: (
            <Row>
              {key.source === 'keychain'
                ? `In ${SECRET_PLACES[key.store ?? 'keychain']}`
                : 'From ARCADE_API_KEY in the environment'}
              <Button small pending={check.pending} onClick={() => check.run()}>
                Check
              </Button>
              {key.source === 'keychain' && (
                <>
                  <Button small aria-expanded={replacing} onClick={() => setReplacing(!replacing)}>
                    Replace
                  </Button>
                  <ConfirmButton
                    small
                    label="Remove"
                    question="Remove the Arcade key?"
                    onConfirm={() => invoke('arcade.removeKey', {})}
                  >
                    No role can use Arcade until you enter a key again. Their sign-ins stay.
                  </ConfirmButton>
                </>
              )}
              <span role="status">{check.result && <Tag tone="good">Arcade accepts it</Tag>}</span>
            </Row>
          ),
          Catalog: (
            <Row>
              {catalog ? plural(catalog.tools, 'tool') : 'Not synced yet'}
              <Button small pending={sync.pending} onClick={() => sync.run()}>
                {sync.pending ? 'Syncing…' : 'Sync'}
              </Button>
              <Button small onClick={() => navigate({ screen: 'roles' })}>
                Connect apps
              </Button>
            </Row>
          ),
          Verifier: !sharedPrincipal && (
            <Row>
              <span className="code">{verifierUrl}</span>
              <CopyButton text={verifierUrl} />
              <span className="muted small">Set it as the custom user verifier in Arcade’s dashboard.</span>
            </Row>
          ),
        }}
      />
      {replacing && <KeyForm status={status} onSaved={saved} />}
      <ErrorNotice error={check.error} onDismiss={check.reset} />
      <ErrorNotice error={sync.error} onDismiss={sync.reset} />
    </>
  );
}

export function ArcadeSection(): ReactNode {
  const query = useCommand('arcade.status', {});
  const [configuring, setConfiguring] = useState(false);
  return (
    <Panel
      title="Arcade"
      description="Lets roles act in Gmail, GitHub, Stripe and other apps. No agent ever holds the key."
      actions={<Button onClick={() => setConfiguring(true)}>Settings…</Button>}
    >
      <Loaded query={query}>
        {(status) => (
          <>
            <Account status={status} />
            <ErrorNotice error={status.key.problem} />
            {configuring && (
              <SettingsDialog settings={status.settings} onClose={() => setConfiguring(false)} />
            )}
          </>
        )}
      </Loaded>
    </Panel>
  );
}
