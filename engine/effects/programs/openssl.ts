// The two halves of a certificate check. Any other use of openssl needs its exact arguments.
import { UNKNOWN } from '../effects.ts';
import type { Invocation } from '../invocation.ts';

const SHOWS =
  /^-(?:noout|text|dates|startdate|enddate|subject|issuer|serial|fingerprint|sha1|sha256|showcerts|brief)$/;

/** The values of `names`, if every other word only chooses what is shown. Its options have one dash. */
function valuesOf(args: string[], names: string[]): Map<string, string> | undefined {
  const values = new Map<string, string>();
  for (let index = 0; index < args.length; index++) {
    const word = args[index] ?? '';
    if (names.includes(word) && !values.has(word)) values.set(word, args[++index] ?? '');
    else if (!SHOWS.test(word)) return undefined;
  }
  return values;
}

/** s_client sends the host whatever it is fed. A group in braces can feed it any earlier command's output. */
function isFedNothing({ input, recorder }: Invocation): boolean {
  const earlier = recorder.effects.runs.slice(0, -1);
  return (
    !input || (/^\n?$/.test(input.text ?? UNKNOWN) && earlier.every(({ argv }) => argv.join('') === 'echo'))
  );
}

export function openssl(invocation: Invocation): void {
  const [command, ...args] = invocation.args;
  const shown = command === 'x509' && valuesOf(args, ['-in', '-checkend']);
  if (shown) return void invocation.file('read', shown.get('-in') ?? '-');

  const asked = command === 's_client' ? valuesOf(args, ['-connect', '-servername']) : undefined;
  const [address, host] = /^([\w.-]+):\d+$/.exec(asked?.get('-connect') ?? '') ?? [];
  if (address && (asked?.get('-servername') ?? host) === host && isFedNothing(invocation))
    invocation.recorder.contact('CONNECT', `tls://${address}`, invocation.run.folder);
  else invocation.needsExactArguments();
}
