// Real Hermes's gateway with its Telegram adapter, on the stand-in for the Bot API.
import fs from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { runningGateways } from '../../main/hosts/hermes/gateways.ts';
import { profileAt } from '../../main/hosts/hermes/home.ts';
import { BOT_TOKEN, startTelegram } from '../stand-ins/telegram.ts';
import { startHermes } from './hermes.ts';
import { scratch } from './scratch.ts';

/** Hermes answers the founder and the colleague, but in the group it takes commands only from the founder. */
export const [FOUNDER, COLLEAGUE, STRANGER, GROUP] = [42, 43, 666, -100];

/** An ordinary Linux desktop, with systemd and no linger. It also keeps Hermes from this machine's own services. */
function serviceManager() {
  const programs = { systemctl: '#!/bin/sh\necho running\n', loginctl: '#!/bin/sh\necho no\n' };
  const folder = scratch(programs);
  for (const name of Object.keys(programs)) fs.chmodSync(join(folder, name), 0o755);
  return folder;
}

/** Until the running test ends. */
export async function startTelegramGateway() {
  const telegram = await startTelegram();
  onTestFinished(() => telegram.stop());
  const extra = {
    base_url: `${telegram.url}/bot`,
    // With none, Hermes looks some up at start. This one is reserved for documentation, and is switched off below.
    fallback_ips: ['233.252.0.1'],
    group_allow_admin_from: [String(FOUNDER)],
  };
  const hermes = await startHermes({
    config: { group_sessions_per_user: false, platforms: { telegram: { enabled: true, extra } } },
    env: {
      TELEGRAM_BOT_TOKEN: BOT_TOKEN,
      TELEGRAM_ALLOWED_USERS: `${FOUNDER},${COLLEAGUE}`,
      TELEGRAM_HOME_CHANNEL: String(FOUNDER),
      HERMES_TELEGRAM_DISABLE_FALLBACK_IPS: '1',
      HTTP_PROXY: telegram.url,
      HTTPS_PROXY: telegram.url,
      NO_PROXY: '127.0.0.1,localhost',
    },
  });
  hermes.env.PATH = serviceManager() + delimiter + hermes.env.PATH;
  const running = () => runningGateways([profileAt(hermes.root, 'default')]);

  /** Also ends a gateway that the app has started in this home in place of the first. */
  async function kill() {
    for (const { pid } of await running()) process.kill(pid, 'SIGKILL');
    await expect.poll(running).toEqual([]);
  }
  onTestFinished(async ({ task }) => {
    const log = join(hermes.root, 'logs/gateway.log');
    if (task.result?.state === 'fail' && fs.existsSync(log)) console.error(fs.readFileSync(log, 'utf8'));
    await kill();
    await hermes.stop();
  });

  /** A gateway sets messages aside until it has finished starting. */
  async function untilListening() {
    const stateFile = join(hermes.root, 'gateway_state.json');
    const state = () =>
      fs.existsSync(stateFile) && JSON.parse(fs.readFileSync(stateFile, 'utf8')).gateway_state;
    await expect.poll(() => telegram.isPolled() && state(), { timeout: 120_000 }).toBe('running');
  }

  void hermes.run(['gateway', 'run']);
  await untilListening();
  return { hermes, telegram, untilListening, kill };
}
