import type { ReactNode } from 'react';
import { visibleJson } from '../../main/protocol/text.ts';

/** Each argument in a box of its own, so that a space inside one cannot pass for a break between two. */
export function Argv({ argv }: { argv: string[] }): ReactNode {
  return (
    <ol className="argv plain-list gap-1" aria-label="Arguments">
      {argv.map((argument, index) => (
        <li key={index}>{/^[!#-~]+$/.test(argument) ? argument : visibleJson(argument)}</li>
      ))}
    </ol>
  );
}
