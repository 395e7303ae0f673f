import { useCallback, useEffect, useId, useState, type ReactNode } from 'react';
import type { ServerView } from '../../main/protocol/mcp.ts';
import { SECRET_PLACES } from '../../main/protocol/secrets.ts';
import {
  Button,
  Dialog,
  ErrorNotice,
  Form,
  invoke,
  Progress,
  Row,
  TextField,
  useAction,
  useCommand,
  useUnsavedWork,
} from '../ui/index.ts';

interface ServerDialogProps {
  /** Absent for a new one. */
  server?: ServerView;
  taken: string[];
  onClose: () => void;
}

interface Secret {
  name: string;
  value: string;
}

export function ServerDialog({ server, taken, onClose }: ServerDialogProps): ReactNode {
  const [name, setName] = useState(server?.name ?? '');
  const [target, setTarget] = useState(server?.target ?? '');
  const [secrets, setSecrets] = useState<Secret[]>(
    server?.secrets.map((secret) => ({ name: secret, value: '' })) ?? [],
  );
  const typed = JSON.stringify([name, target, secrets.filter((secret) => secret.name || secret.value)]);
  const [original] = useState(typed);
  useUnsavedWork(typed !== original);
  const [attempt] = useState(() => crypto.randomUUID());
  const formId = useId();
  const store = useCommand('secrets.store', {}).data?.store ?? 'keychain';
  const isAddress = /^\s*https?:\/\//i.test(target);
  const isTaken = !server && taken.includes(name.trim().toLowerCase());
  const change = (index: number, part: Partial<Secret>): void =>
    setSecrets(secrets.map((secret, at) => (at === index ? { ...secret, ...part } : secret)));

  const save = useAction(
    async () => {
      const named = secrets
        .map((secret) => [secret.name.trim(), secret.value.trim()] as const)
        .filter(([key, value]) => key || value);
      const where = isAddress ? { url: target.trim() } : { command: target };
      await invoke('mcp.add', {
        server: { name: name.trim(), ...where, secrets: named.map(([key]) => key) },
        values: Object.fromEntries(named.filter(([, value]) => value)),
        attempt,
      });
      onClose();
    },
    { about: typed },
  );

  const cancel = useCallback(() => void invoke('mcp.cancelAdd', { attempt }), [attempt]);
  // Leaving the screen cancels too.
  useEffect(() => cancel, [cancel]);

  return (
    <Dialog
      wide
      title={server ? `Edit ${server.name}` : 'Add an MCP server'}
      // While it connects, Cancel stops that at once and leaves the fields as they are.
      unsaved={!save.pending && typed !== original}
      onClose={save.pending ? cancel : onClose}
      actions={
        <Button type="submit" form={formId} variant="primary" disabled={isTaken} pending={save.pending}>
          {server ? 'Connect and save' : 'Connect and add'}
        </Button>
      }
    >
      <Form id={formId} className="stack gap-3" onSubmit={save.run}>
        {!server && (
          <TextField
            required
            label="Name"
            placeholder="files"
            value={name}
            onChange={setName}
            hint="Letters and digits. It starts each tool's name, and is the toolkit that a role is granted."
            error={isTaken ? 'A server already has this name.' : undefined}
          />
        )}
        <TextField
          required
          label="Command or address"
          placeholder="npx -y @modelcontextprotocol/server-filesystem /home/me/notes"
          value={target}
          onChange={setTarget}
          hint={
            isAddress
              ? 'Reached over streamable HTTP.'
              : 'A command runs as you, without a shell, and can do whatever you can.'
          }
        />
        {secrets.map((secret, index) => (
          <Row key={index} end>
            <TextField
              label={isAddress ? 'Header' : 'Variable'}
              placeholder={isAddress ? 'Authorization' : 'GITHUB_TOKEN'}
              value={secret.name}
              onChange={(value) => change(index, { name: value })}
            />
            <TextField
              className="grow"
              type="password"
              label={`Value, kept in ${SECRET_PLACES[store]}`}
              placeholder={server?.secrets.includes(secret.name) ? 'Unchanged' : isAddress ? 'Bearer …' : ''}
              value={secret.value}
              onChange={(value) => change(index, { value })}
            />
            <Button variant="quiet" icon="trash" onClick={() => setSecrets(secrets.toSpliced(index, 1))}>
              Remove
            </Button>
          </Row>
        ))}
        <Row>
          <Button small icon="key" onClick={() => setSecrets([...secrets, { name: '', value: '' }])}>
            Add a secret
          </Button>
        </Row>
      </Form>
      {save.pending && <Progress label="Connecting" />}
      <ErrorNotice error={save.error} />
    </Dialog>
  );
}
