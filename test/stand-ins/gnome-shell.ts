// GNOME Shell's notification server: it shows line breaks as spaces, and sends a token before each press.
import { type InterfaceDescriptor, sessionBus } from 'dbus-native';

const NAME = 'org.freedesktop.Notifications';
const PATH = '/org/freedesktop/Notifications';

const INTERFACE: InterfaceDescriptor = {
  name: NAME,
  methods: {
    GetCapabilities: ['', 'as', [], []],
    GetServerInformation: ['', 'ssss', [], []],
    CloseNotification: ['u', '', [], []],
    Notify: ['susssasa{sv}i', 'u', [], []],
  },
};

/** It ends with its bus. */
export async function startGnomeShell(busAddress: string) {
  const bus = sessionBus({ busAddress });
  bus.connection.on('error', () => undefined);
  const shown: { text: string; hints: string }[] = [];
  const methods = {
    GetCapabilities: () => ['actions', 'body', 'body-markup', 'icon-static', 'persistence', 'sound'],
    GetServerInformation: () => ['gnome-shell', 'GNOME', '50.1', '1.2'],
    CloseNotification: () => null,
    /** Returns the notification's id, which counts from 1. */
    Notify(...[, , , , body, , hints]: unknown[]) {
      return shown.push({ text: String(body).replaceAll('\n', ' '), hints: JSON.stringify(hints) });
    },
  };
  bus.exportInterface(methods, PATH, INTERFACE);
  await bus.requestName(NAME, 0);
  return {
    shown,
    press(id: number, action: string, activationToken: string) {
      bus.sendSignal(PATH, NAME, 'ActivationToken', 'us', [id, activationToken]);
      bus.sendSignal(PATH, NAME, 'ActionInvoked', 'us', [id, action]);
    },
  };
}
