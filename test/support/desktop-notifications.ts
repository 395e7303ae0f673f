// Follows what the notification server is told, by monitoring the throwaway desktop's own bus.
import { createConnection, type Message, messageType } from 'dbus-native';

export interface SeenNotification {
  id: number;
  title: string;
  /** As sent, so with markup escaped. */
  body: string;
  buttons: string[];
  /** The bus name of the program that sent it. */
  sender: string;
}

export async function watchNotifications(busAddress: string, overhear?: (message: Message) => void) {
  const asked = new Map<string, Omit<SeenNotification, 'id'>>();
  const shown = new Map<number, SeenNotification>();
  const history: SeenNotification[] = [];
  const { methodCall, methodReturn, signal } = messageType;

  function hear({ type, member, sender, destination, serial, replySerial, body = [] }: Message) {
    if (type === methodCall && member === 'Notify') {
      const [, , , title, text, actions] = body as [string, number, string, string, string, string[]];
      const buttons = actions.filter((_, index) => index % 2 === 1 && actions[index - 1] !== 'default');
      asked.set(`${sender} ${serial}`, { title, body: text, buttons, sender: sender! });
    }
    const request = type === methodReturn && asked.get(`${destination} ${replySerial}`);
    if (request) {
      const seen = { id: body[0] as number, ...request };
      shown.set(seen.id, seen);
      history.push(seen);
    }
    if (type === signal && member === 'NotificationClosed') shown.delete(body[0] as number);
  }

  // A bare connection, because a monitor must never answer what it overhears.
  const connection = createConnection({ busAddress });
  const toBus = { type: methodCall, destination: 'org.freedesktop.DBus', path: '/org/freedesktop/DBus' };
  await new Promise<void>((resolve, reject) => {
    connection.on('error', reject);
    connection.on('message', (message) => (message.member === 'NameLost' ? resolve() : hear(message)));
    if (overhear) connection.on('message', overhear);
    connection.message({ ...toBus, serial: 1, interface: 'org.freedesktop.DBus', member: 'Hello' });
    connection.message({
      ...toBus,
      serial: 2,
      interface: 'org.freedesktop.DBus.Monitoring',
      member: 'BecomeMonitor',
      signature: 'asu',
      body: [["interface='org.freedesktop.Notifications'", "type='method_return'"], 0],
    });
  });
  return {
    shown: () => [...shown.values()],
    history: () => [...history],
    forget: () => shown.clear(),
    close: () => void connection.end(),
  };
}
