// The tray app beside a bare D-Bus notification and a blank Electron tray app.
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import { appendFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { Agent, request } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { iconPath } from '../../main/clients/desktop/icons.ts';
import { DbusNotifier } from '../../main/clients/desktop/notifications/dbus.ts';
import { initialise } from '../../main/local-gate.ts';
import { electronProgram, root } from '../../scripts/runtime.js';
import { watchNotifications } from '../support/desktop-notifications.ts';
import { type DesktopSession, startDesktopSession, stopProcess, until } from '../support/desktop-session.ts';
import { MAIL_POLICY } from '../support/desktop.ts';
import { type Figure, median, millisecondsOf, ratio } from './figures.ts';

const [WARM_UP, ROUNDS] = [10, 40];
const [SETTLING_SECONDS, IDLE_SECONDS] = [20, 10];
/** Lets the server finish drawing, as it would have between a person's cards. */
const REST_MILLISECONDS = 150;

const BLANK_APP = `const { app, Menu, Tray } = require('electron');
app.disableHardwareAcceleration();
Menu.setApplicationMenu(null);
app.whenReady().then(() => {
  globalThis.tray = new Tray(${JSON.stringify(iconPath('running'))});
  tray.setContextMenu(Menu.buildFromTemplate([{ role: 'quit' }]));
});`;

const readProc = (pid: number, name: string) => readFileSync(`/proc/${pid}/${name}`, 'utf8');

function family(pid: number): number[] {
  const children = readdirSync('/proc').filter((name) => {
    try {
      return readProc(Number(name), 'status').includes(`PPid:\t${pid}\n`);
    } catch {
      return false;
    }
  });
  return [pid, ...children.flatMap((child) => family(Number(child)))];
}

/** Proportional set size, so that pages which the processes share count once. */
async function idle(pid: number) {
  const total = (file: string, field: RegExp) =>
    family(pid).reduce((sum, each) => sum + Number(field.exec(readProc(each, file))?.[1] ?? 0), 0);
  const wakeUps = () => Number(/^voluntary_ctxt_switches:\s+(\d+)/m.exec(readProc(pid, 'status'))?.[1]);
  await sleep(SETTLING_SECONDS * 1000);
  const before = wakeUps();
  await sleep(IDLE_SECONDS * 1000);
  return {
    wakeUps: (wakeUps() - before) / IDLE_SECONDS,
    mebibytes: total('smaps_rollup', /^Pss:\s+(\d+)/m) / 1024,
    renderers: family(pid).filter((each) => readProc(each, 'cmdline').includes('--type=renderer')).length,
  };
}

async function compareIdle(when: string, blankPid: number, ownPid: number): Promise<Figure[]> {
  const [blank, own] = await Promise.all([idle(blankPid), idle(ownPid)]);
  return [
    ratio(`Memory while idle, ${when}`, own.mebibytes, blank.mebibytes, 'MiB', { atMost: 1.3 }),
    { what: '  renderer processes', value: own.renderers, unit: '', target: { atMost: 0 } },
    { what: '  wake-ups a second', value: own.wakeUps, unit: '', detail: `blank: ${blank.wakeUps}` },
  ];
}

async function openAndCloseWindow({ run }: DesktopSession, startAgain: () => unknown) {
  startAgain();
  const window = await until(() => run('xdotool', 'search', '--onlyvisible', '--name', '^Countersign$'));
  await sleep(2000);
  await run('xdotool', 'windowactivate', '--sync', window, 'key', 'ctrl+w');
}

/** What a ship's receipt must wait for, whatever the code does. */
function timeOfSync(file: string) {
  const started = performance.now();
  appendFileSync(file, 'x'.repeat(4096), { flush: true });
  return performance.now() - started;
}

async function latencies(desktop: DesktopSession, home: string, badge: string) {
  const { url } = await until(() => JSON.parse(readFileSync(join(home, 'endpoint.json'), 'utf8')));
  const options = {
    agent: new Agent({ keepAlive: true }),
    headers: { Authorization: `Bearer ${badge}`, 'Content-Type': 'application/json' },
  };
  async function ask(path: string, body?: object) {
    const asking = request(url + path, { ...options, method: body ? 'POST' : 'GET' }).end(
      JSON.stringify(body),
    );
    return (await json((await once(asking, 'response'))[0])) as { state: string };
  }
  const heard = new EventEmitter();
  const watcher = await watchNotifications(desktop.env.DBUS_SESSION_BUS_ADDRESS, ({ member, signature }) =>
    heard.emit(member ?? (signature === 'u' ? 'accepted' : 'other'), performance.now()),
  );
  /** Until the server has accepted the notification that `cause` leads to. */
  async function timeToNotification(cause: () => unknown) {
    await sleep(REST_MILLISECONDS);
    const [accepted, started] = [once(heard, 'accepted'), performance.now()];
    await cause();
    return (await accepted)[0] - started;
  }
  const bare = new DbusNotifier({ card: iconPath('waiting'), news: iconPath('waiting') });
  await bare.connect(desktop.env.DBUS_SESSION_BUS_ADDRESS);

  const times = [];
  for (let turn = 0; turn < WARM_UP + ROUNDS; turn++) {
    const [call_id, to] = [randomUUID(), `${turn}@example.com`];
    let shown;
    const message = { title: 'Bare', body: to, buttons: ['Approve', 'Deny'] };
    const alone = await timeToNotification(() => (shown = bare.show(message, { pressed() {}, failed() {} })));
    shown.withdraw();
    const call = await timeToNotification(() =>
      ask('/v1/calls', { call_id, tool: 'Gmail.SendEmail', input: { to } }),
    );
    const resumed = ask(`/v1/calls/${call_id}?wait=20`).then(({ state }) => ({
      state,
      at: performance.now(),
    }));
    const pressed = once(heard, 'ActionInvoked');
    await sleep(REST_MILLISECONDS);
    await desktop.press('Approve', to);
    const { state, at } = await resumed;
    if (state !== 'approved') throw new Error(`The call was ${state}.`);
    await sleep(REST_MILLISECONDS);
    const hello = await millisecondsOf(() => ask('/v1/hello'));
    if (turn >= WARM_UP)
      times.push({
        alone,
        call,
        hello,
        sync: timeOfSync(join(desktop.folder, 'synced')),
        click: at - (await pressed)[0],
      });
  }
  watcher.close();
  await bare.close();
  const [alone, call, click, sync, hello] = ['alone', 'call', 'click', 'sync', 'hello'].map((name) =>
    median(times.map((each) => each[name])),
  );
  return [
    ratio('From a call to its notification', call, alone, 'ms'),
    { what: '  one sync of this disk', value: sync, unit: ' ms' },
    { what: '  a request that decides nothing, after the same rest', value: hello, unit: ' ms' },
    ratio('From the click to the agent resuming', click, alone, 'ms', { atMost: 2 }),
  ];
}

/** Times are medians. */
export async function measure(): Promise<Figure[]> {
  const desktop = await startDesktopSession();
  const [home, blankScript] = [join(desktop.folder, 'data'), join(desktop.folder, 'blank.cjs')];
  const env = {
    ...desktop.env,
    COUNTERSIGN_HOME: home,
    COUNTERSIGN_PORT: '0',
    ARCADE_BASE_URL: 'http://127.0.0.1:9',
  };
  const badges = await initialise(env, { policy: MAIL_POLICY, profiles: ['writer'] });
  writeFileSync(blankScript, BLANK_APP);
  // Both run at once, so that each is charged the same share of Electron's own pages.
  const [blankApp, app] = [[blankScript], [root, '--hidden']].map((args) =>
    spawn(electronProgram(), ['--no-sandbox', ...args], { env, stdio: 'ignore' }),
  );
  try {
    const atLogin = await compareIdle('from login', blankApp.pid, app.pid);
    await openAndCloseWindow(desktop, () =>
      spawn(electronProgram(), ['--no-sandbox', root], { env, stdio: 'ignore' }),
    );
    const afterUse = await compareIdle('after the window was open', blankApp.pid, app.pid);
    await stopProcess(blankApp);
    return [...(await latencies(desktop, home, badges.writer)), ...atLogin, ...afterUse];
  } finally {
    await Promise.all([blankApp, app].map((child) => stopProcess(child)));
    await desktop.close();
  }
}
