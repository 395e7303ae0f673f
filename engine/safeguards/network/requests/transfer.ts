import type { ProgramRun } from '../../../effects/effects.ts';
import type { CallScope } from '../call-scope.ts';

/** One request as a client's arguments spell it. Any text in it may hold UNKNOWN. */
export interface Transfer {
  /** An HTTP method, or `CONNECT` for a connection that is no HTTP request, and `SEND` for one that is fed data. */
  method: string;
  address: string;
  /** The pieces of its body that the arguments hold. */
  body?: string[];
  /** The files that make up its body, as they were written. `-` is standard input. */
  uploads?: string[];
  headers?: string[];
  /** The file in which the answer is saved, as it was written. */
  savesTo?: string;
}

/** Undefined where the run is not a use of the program as a client, such as `gh pr list`. */
export type Client = (run: ProgramRun, scope: CallScope) => Transfer[] | undefined;

/** The name that a download gets when it is given none. */
export const remoteName = (address: string): string =>
  /^(?:\w+:\/\/)?[^/?#]*(?:\/[^?#]*)?/
    .exec(address)?.[0]
    .replace(/^\w+:\/\//, '')
    .split('/')
    .slice(1)
    .at(-1) || 'index.html';
