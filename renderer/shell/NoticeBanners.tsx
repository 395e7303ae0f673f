import { useState, type ReactNode } from 'react';
import type { Notice } from '../../main/protocol/status.ts';
import { visible } from '../../main/protocol/text.ts';
import { Button, ConfirmDialog, Icon, invoke, RelativeTime, Stack, useCommand } from '../ui/index.ts';

function NoticeBanner({ notice: { id, at, title, lines } }: { notice: Notice }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <div className="banner line tone-warning" role="status">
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
        <ConfirmDialog
          title={title}
          label="Mark as read"
          onConfirm={() => invoke('notices.dismiss', { id })}
          onClose={() => setOpen(false)}
        >
          <Stack gap={2}>
            {lines.map((line, index) => (
              <p key={index} className="wrap-anywhere">
                {visible(line)}
              </p>
            ))}
          </Stack>
        </ConfirmDialog>
      )}
    </>
  );
}

/** Each stays above every screen until the founder has marked it as read. */
export function NoticeBanners(): ReactNode {
  const { data: notices } = useCommand('notices.list', {});
  return notices?.map((notice) => <NoticeBanner key={notice.id} notice={notice} />);
}
