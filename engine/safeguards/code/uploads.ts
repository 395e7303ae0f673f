// Where inline code sends the files that it uploads. No program's arguments say so, as they do for a command.
import type { FileEffect } from '../../effects/effects.ts';

const receivers = new WeakMap<FileEffect, string>();

export function noteUpload(effect: FileEffect, host: string): void {
  receivers.set(effect, host);
}

export const receiverOfUpload = (effect: FileEffect): string | undefined => receivers.get(effect);
