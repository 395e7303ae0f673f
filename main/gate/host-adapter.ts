import type { Denial, ToolDefaults } from '../../engine/call.ts';
import type { Action } from '../../engine/effects/action.ts';
import type { JsonObject } from '../../engine/json.ts';
import type { HostGuard } from '../../engine/protection/host-guard.ts';

export interface Translation {
  /** The tool and input as policies, mandates and receipts spell them. */
  tool: string;
  input: JsonObject;
  action: Action;
  /** Set for a tool that brings its own toolkit and verb, such as a host's tool that publishes or spends. */
  defaults?: ToolDefaults;
  /** A look for every badge: it changes nothing, or only announces a call that will reach the gate by another way. */
  harmless?: boolean;
}

/** All that the gate knows about one host. An adapter translates and describes, and never decides. */
export interface HostAdapter {
  /** Stored in the badges that the host's installer issues. */
  name: string;
  /** As people write it. */
  title: string;
  /** Undefined for a tool that the adapter does not know. A denial says only that the input cannot be read. */
  translate(tool: string, input: JsonObject): Translation | Denial | undefined;
  /** Names that `translate` replaces, each with the policy's name, so that a rule which uses one is pointed out. */
  toolNames: ReadonlyMap<string, string>;
  /** How the host's own settings write a permission, so that one pasted into a policy is pointed out. */
  permissionSyntax?: RegExp;
  /** The toolkit that `translate` gives in `defaults`. A policy may grant it without declaring it. */
  toolkit?: string;
  /** The host's files and programs, which self-protection guards against the agents of every host. */
  guard: HostGuard;
}

/** Makes an action from the inputs under `keys`. A host takes a number for text. A list or an object is left unread. */
export function fromText<Key extends string, Made extends Action>(
  input: JsonObject,
  keys: Key[],
  make: (texts: Partial<Record<Key, string>>) => Made,
): Made {
  const texts: Partial<Record<Key, string>> = {};
  const others: Key[] = [];
  for (const key of keys) {
    const value = input[key];
    if (value === undefined || value === null) continue;
    if (typeof value === 'object') others.push(key);
    else texts[key] = String(value);
  }
  if (others.length === 0) return make(texts);
  const unread = others.map((key) => JSON.stringify(input[key]));
  return { ...make(texts), unanalysable: `has a ${others[0]} that is not text`, unread };
}
