import type { ReactNode } from 'react';
import { desktop } from './bridge.ts';
import { Button } from './Button.tsx';
import { useAction } from './use-action.ts';

export function CopyButton({ text, label = 'Copy' }: { text: string; label?: string }): ReactNode {
  const copy = useAction(async () => {
    await desktop('copy', { text });
    return text;
  });
  const copied = copy.result === text;
  return (
    <Button
      small
      icon={copied ? 'check' : 'copy'}
      title={copy.error}
      onClick={() => copy.run()}
      onBlur={copy.reset}
    >
      {copy.error ? 'Could not copy' : copied ? 'Copied' : label}
    </Button>
  );
}
