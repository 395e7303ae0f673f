import type { Bridge } from '../../main/protocol/window.ts';

/** Runs one of the service's commands, as the founder. */
export const invoke: Bridge['invoke'] = (name, input) => window.countersign.invoke(name, input);

/** Asks the desktop for something that a sandboxed page cannot do. */
export const desktop: Bridge['desktop'] = (name, input) => window.countersign.desktop(name, input);
