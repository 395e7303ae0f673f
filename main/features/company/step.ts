import { Refusal } from '../../../engine/errors.ts';
import { redactText } from '../../../engine/text/redact.ts';
import { clip } from '../../../engine/text/visible.ts';
import { runHermes } from '../../hosts/hermes/run.ts';
import type { Core } from '../../gate/core.ts';

/** One change that founding makes. It can be made again without harm. */
export interface Step {
  title: string;
  run(): unknown;
}

/** `hermes kanban` and `hermes cron` exit with 0 when they fail, so only what they print shows success. */
export async function runAndConfirm(
  core: Core,
  args: string[],
  sign: RegExp,
  profile?: string,
): Promise<string> {
  const output = await runHermes(core.env, args, profile);
  if (sign.test(output)) return output;
  throw new Refusal(
    'hermes_failed',
    `\`hermes ${args[0]}\` did not do it. ${clip(redactText(output.trim()), 300)}`.trim(),
  );
}
