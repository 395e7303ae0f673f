import type { ReactNode } from 'react';
import { renderSVG } from 'uqr';

/** It is black on white in either theme, because a camera may not read one that is inverted. */
export function QrCode({ text, label }: { text: string; label: string }): ReactNode {
  const picture = encodeURIComponent(renderSVG(text, { border: 3 }));
  return <img className="qr-code" alt={label} src={`data:image/svg+xml,${picture}`} />;
}
