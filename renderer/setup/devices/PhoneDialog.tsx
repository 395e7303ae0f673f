import { useState, type ReactNode } from 'react';
import { TELEGRAM_SEES, type PhoneStatus } from '../../../main/protocol/phone.ts';
import { visible } from '../../../main/protocol/text.ts';
import {
  Button,
  CodeBlock,
  CopyButton,
  Dialog,
  invoke,
  Notice,
  Row,
  Stack,
  TextField,
  useAction,
} from '../../ui/index.ts';
import { QrCode } from './QrCode.tsx';

function Invitation({ link, status }: { link: string; status: PhoneStatus }): ReactNode {
  if (status.device)
    return <Notice tone="good">Paired with {visible(status.device)}. Cards will go there.</Notice>;
  if (!status.invitedUntil)
    return <Notice tone="warning">Nobody opened the link in time. Connect again for a new one.</Notice>;
  return (
    <div className="setup-invitation line gap-4">
      <QrCode text={link} label="The bot’s link, as a QR code" />
      <Stack className="grow">
        <p>
          Scan this with your phone, and press <strong>Start</strong> in Telegram. Whoever does that first,
          within ten minutes, gets your cards.
        </p>
        <CodeBlock text={link} />
        <Row>
          <CopyButton text={link} label="Copy the link" />
        </Row>
      </Stack>
    </div>
  );
}

/** Walks from no bot to a paired phone. */
export function PhoneDialog({
  status,
  onRefetch,
  onClose,
}: {
  status: PhoneStatus;
  onRefetch: () => Promise<unknown>;
  onClose: () => void;
}): ReactNode {
  const [token, setToken] = useState('');
  const connect = useAction(async () => {
    const { offer } = await invoke('phone.offer', { token });
    const invitation = await invoke('phone.connect', { offer });
    await onRefetch();
    return invitation;
  });
  const link = connect.result?.link;
  const isReady = token.trim() !== '';
  const button = (
    <Button variant="primary" disabled={!isReady} pending={connect.pending} onClick={() => connect.run()}>
      {connect.pending ? 'Checking…' : 'Connect'}
    </Button>
  );
  return (
    <Dialog title="Cards on your phone" onClose={onClose} actions={!link && button}>
      {link ? (
        <Invitation link={link} status={status} />
      ) : (
        <>
          <ol className="setup-steps">
            <li>
              In Telegram, send <code>/newbot</code> to <strong>@BotFather</strong>.
            </li>
            <li>Make a bot that is only for this gate. Hermes’s own bot will not do.</li>
            <li>Paste its token here. A QR code for your phone comes next.</li>
          </ol>
          <TextField
            label="The bot’s token"
            type="password"
            error={connect.error}
            value={token}
            onChange={setToken}
            onKeyDown={({ key }) => key === 'Enter' && isReady && connect.run()}
          />
          <Notice>{TELEGRAM_SEES}</Notice>
        </>
      )}
    </Dialog>
  );
}
