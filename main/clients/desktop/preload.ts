import { contextBridge, ipcRenderer } from 'electron';
import { type Bridge, CHANNELS, type WindowEvent } from '../../protocol/window.ts';

const bridge: Bridge = {
  command: async (name, input) => JSON.stringify(await ipcRenderer.invoke(CHANNELS.command, name, input)),
  action: (name, input) => ipcRenderer.invoke(CHANNELS.action, name, input),
  listen: (listener) =>
    void ipcRenderer.on(CHANNELS.event, (_source, events: WindowEvent[]) => listener(events)),
};

contextBridge.exposeInMainWorld('bridge', bridge);
