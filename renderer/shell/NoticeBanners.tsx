import { useState, type ReactNode } from 'react';
import type { Notice } from '../../main/protocol/status.ts';
import { visible } from '../../main/protocol/text.ts';
import {
  Button,
  Dialog,
  ErrorNotice,
  Icon,
  invoke,
  RelativeTime,
  Stack,
  useAction,
  useCommand,
} from '../ui/index.ts';

function NoticeBanner({ notice: { id, at, title, lines } }: { notice: Notice }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const dismiss = useAction(() => invoke('notices.dismiss', { id }));
  return (
    <>
      <div className="banner tone-warning" role="status">
        <Icon name="warning" />
        <p className="grow">
          <strong>{title}.</strong>
        </p>
        <RelativeTime at={at} />
        <Button small aria-label={`Read: ${title}`} onClick={() => setOpen(true)}>
          Read
        </Button>
      </div>
      {isOpen && (
        <Dialog
          title={title}
          onClose={() => setOpen(false)}
          actions={
            <Button variant="primary" pending={dismiss.pending} onClick={() => dismiss.run()}>
              Mark as read
            </Button>
          }
        >
          <ErrorNotice error={dismiss.error} />
          <Stack gap={2}>
            {lines.map((line, index) => (
              <p key={index} style={{ overflowWrap: 'anywhere' }}>
                {visible(line)}
              </p>
            ))}
          </Stack>
        </Dialog>
      )}
    </>
  );
}

/** Each stays above every screen until the founder has marked it as read. */
export function NoticeBanners(): ReactNode {
  const { data: notices } = useCommand('notices.list', {});
  return notices?.map((notice) => <NoticeBanner key={notice.id} notice={notice} />);
}
