// What a confined command may change.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { workplaceOf } from '../../../engine/confinement/confinement.ts';
import type { PartMaker } from './part.ts';

export const writesPart: PartMaker = (command) => {
  const temporary = join(command.session.folder, 'tmp');
  mkdirSync(temporary, { recursive: true });
  const workplace = workplaceOf(command);
  return {
    mounts: [
      { kind: 'writable', path: '/tmp', from: temporary },
      ...(workplace
        ? [{ kind: command.by === 'role' ? 'writable' : 'readable', path: workplace } as const]
        : []),
    ],
    variables: { TMPDIR: '/tmp' },
  };
};
