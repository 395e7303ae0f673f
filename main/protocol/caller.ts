/** Who is invoking a command. Only the desktop and `serve`'s own terminal can be the founder. */
export type Caller =
  | { kind: 'founder' }
  | { kind: 'cli' }
  | { kind: 'file' }
  | { kind: 'badge'; profile: string; sessionId?: string };
