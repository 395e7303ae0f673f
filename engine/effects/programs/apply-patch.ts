// `apply_patch`, which some hosts put on their shell's PATH. Its patch is its argument, or its input.
import { UNKNOWN } from '../effects.ts';
import type { Program } from '../invocation.ts';
import { recordPatch, withPlainHeaders } from '../patch.ts';

export const applyPatch: Program = (invocation) => {
  const { recorder, args, input } = invocation;
  invocation.needsExactArguments();
  const text = withPlainHeaders(args[0] ?? input?.text ?? UNKNOWN);
  recordPatch(text, recorder, (intent, path, descent) => invocation.file(intent, path, descent));
};
