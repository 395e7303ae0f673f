import { contextBridge, ipcRenderer } from 'electron';
import { type Bridge, CHANNELS, type Reply, type WindowEvent } from '../../protocol/window.ts';

const listeners = new Set<(event: WindowEvent) => void>();
/** A move that arrived before the page was listening. */
let earlyMove: WindowEvent | undefined;

ipcRenderer.on(CHANNELS.event, (_source, events: WindowEvent[]) => {
  for (const event of events) {
    if (event.type === 'navigate') earlyMove = listeners.size === 0 ? event : undefined;
    for (const listener of [...listeners]) listener(event);
  }
});

async function ask<Output>(channel: string, name: string, input: unknown): Promise<Output> {
  const reply: Reply = await ipcRenderer.invoke(channel, name, input);
  if (!reply.ok) throw new Error(reply.message);
  return reply.output as Output;
}

const bridge: Bridge = {
  invoke: (name, input) => ask(CHANNELS.command, name, input),
  desktop: (name, input) => ask(CHANNELS.action, name, input),
  subscribe(listener) {
    listeners.add(listener);
    // Later, so that every listener that the first render adds hears it.
    setTimeout(() => {
      const move = earlyMove;
      earlyMove = undefined;
      if (move) for (const each of [...listeners]) each(move);
    });
    return () => void listeners.delete(listener);
  },
};

contextBridge.exposeInMainWorld('countersign', bridge);
