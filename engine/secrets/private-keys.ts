// The body of a private key in any layout: indented, encrypted, on one line, in a string, in a diff, or cut short.
import { matchAt, type Source, type Span } from './source.ts';

const BEGINNING = /BEGIN[ _][A-Z\d _]{0,40}PRIVATE[ _]KEY|Private-Lines: \d+/g;
// The n of a written \n is not part of the line after it.
const RUN = /\\[nrt]|(END[ _][A-Z\d _]{0,40}PRIVATE[ _]KEY|Private-MAC)|([A-Za-z\d+/]+={0,2})/g;
const BEFORE_END = /[^A-Za-z]{0,40}(?:\\[nr][^A-Za-z]{0,40}){0,2}(?:=\w{4}\W{1,40})?END/y;
const LINE_BREAK = /^(?:\s|\\[nr])*$/;
/** Room for the headers of an encrypted key, or for the `echo` around each line. */
const WIDEST_GAP = 200;

/** A command's name or path, such as /usr/sbin/shutdown, is written in the same alphabet. */
function isKeyMaterial(run: string, isLast: boolean): boolean {
  const sample = run.slice(0, 80);
  const capitals = sample.replace(/[^A-Z]/g, '').length;
  if (sample.includes('/') && capitals < sample.length / 8) return false;
  if (run.length >= 16) return run.length >= 32 || capitals >= 3 || /\d/.test(sample);
  return run.endsWith('=') ? run.length % 4 === 0 || isLast : isLast && /[A-Z\d]/.test(run);
}

export function* findPrivateKeys({ text }: Source): Generator<Span> {
  for (let at = 0, beginning; (beginning = matchAt(BEGINNING, text, at));) {
    at = beginning.index + beginning[0].length;
    let body: Span | undefined;
    for (let reached = at, run; (run = matchAt(RUN, text, at)) && run.index - reached <= WIDEST_GAP;) {
      const { 1: ending, 2: line, index } = run;
      at = index + run[0].length;
      if (ending) break;
      if (line === 'BEGIN') reached = at;
      if (!line || line === 'BEGIN' || line === 'KEY') continue;
      if (!isKeyMaterial(line, matchAt(BEFORE_END, text, at) !== null)) continue;
      const continues = body && LINE_BREAK.test(text.slice(body[1], index));
      if (body && !continues) yield body;
      body = [body && continues ? body[0] : index, (reached = at)];
    }
    if (body) yield body;
  }
}
