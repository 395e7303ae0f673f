type Button = 'Approve' | 'Deny' | 'Review';

/** `open` is a click on the notification itself, which never answers a card. */
export type Press = Button | 'open';

export interface Message {
  title: string;
  /** Plain text. Each notifier escapes it for its own server. */
  body: string;
  buttons: Button[];
  /** Stays on screen until it is answered or withdrawn. */
  urgent?: boolean;
  /** Milliseconds since the epoch. The server removes it then, even if the app has died. */
  expiresAt?: number;
}

/** How much of a notification's body is certain to be seen. */
export interface BodySize {
  columns: number;
  lines: number;
  bytes?: number;
  monospace?: boolean;
  /** The server may show an escaped `<` as `&lt;`. */
  showsEntities?: boolean;
}

export interface Reactions {
  pressed(press: Press): void;
  /** The notification could not be shown. */
  failed(): void;
}

export interface ShownNotification {
  /** Settles once the system has taken or refused the notification. */
  delivered: Promise<boolean>;
  /** Rewords it in place, where the system can and it is still on screen. */
  reword(message: Message): void;
  withdraw(): void;
}

/** One system's notifications. */
export interface Notifier {
  readonly ability: 'buttons' | 'plain' | 'none';
  readonly bodySize: BodySize;
  /** Starts a server that is installed but not running, as some stop when idle. Never rejects. */
  wake(): Promise<void>;
  show(message: Message, reactions: Reactions): ShownNotification;
  /** The server came, went or was replaced, and whatever it showed is gone. */
  onReset(listener: () => void): void;
  /** Resolves once withdrawals have been sent. */
  close(): Promise<void>;
}
