import { useState, type ReactNode } from 'react';
import type { McpListing } from '../../main/protocol/mcp.ts';
import {
  Button,
  CodeBlock,
  CopyButton,
  ErrorNotice,
  Form,
  invoke,
  Notice,
  Panel,
  Row,
  Segmented,
  TextField,
  useAction,
  useCommand,
} from '../ui/index.ts';

const FORMATS = { json: 'Claude, Cursor and others', hermes: 'Hermes' };
type Format = keyof typeof FORMATS;

/** Longer than a card waits. */
const HERMES_TIMEOUT_SECONDS = 900;

function settingsText(
  format: Format,
  { command, args, env: variables }: McpListing['launch'],
  badge: string,
): string {
  const env = { ...variables, COUNTERSIGN_BADGE: badge };
  if (format === 'json')
    return JSON.stringify({ mcpServers: { countersign: { command, args, env } } }, null, 2);
  const lines = Object.entries({ command, args, env, timeout: HERMES_TIMEOUT_SECONDS }).map(
    ([key, value]) => `    ${key}: ${JSON.stringify(value)}`,
  );
  return ['mcp_servers:', '  countersign:', ...lines].join('\n');
}

export function ConnectClient({ launch }: { launch: McpListing['launch'] }): ReactNode {
  const [profile, setProfile] = useState('');
  const [format, setFormat] = useState<Format>('json');
  const badges = useCommand('badges.list', {});
  const issue = useAction(() => invoke('badges.issue', { profile: profile.trim() }), { about: profile });
  // Issuing again would end the badge that the other agent is using.
  const isTaken = !issue.result && badges.data?.some((badge) => badge.profile === profile.trim());
  const text = issue.result && settingsText(format, launch, issue.result.token);

  function startOver(): void {
    setProfile('');
    issue.reset();
  }

  return (
    <Panel
      title="Connect an MCP client"
      description="It gets the Arcade, command and MCP tools that its role may use."
    >
      {!text && (
        <Form className="row row-end gap-2" onSubmit={issue.run}>
          <TextField
            required
            label="Profile name for the client"
            placeholder="cursor"
            value={profile}
            onChange={setProfile}
          />
          <Button type="submit" icon="key" disabled={isTaken} pending={issue.pending}>
            Issue a badge
          </Button>
        </Form>
      )}
      <ErrorNotice error={isTaken ? 'That profile already has a badge. Choose another name.' : issue.error} />
      {text && (
        <>
          <Notice title="The badge is shown only now">
            Put this in the client's settings, and give {profile.trim()} a role under profile_roles in the
            policy.
          </Notice>
          <Row spread>
            <Segmented label="Client" options={FORMATS} value={format} onChange={setFormat} />
            <Row>
              <CopyButton text={text} />
              <Button small onClick={startOver}>
                Done
              </Button>
            </Row>
          </Row>
          <CodeBlock text={text} />
        </>
      )}
    </Panel>
  );
}
