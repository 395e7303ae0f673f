import { existsSync, readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Invoke, Requested } from '../../protocol/client.ts';
import { Refusal } from '../../protocol/errors.ts';
import type { ServiceEvent } from '../../protocol/events.ts';
import type { Notice } from '../../protocol/status.ts';
import { dataFolder, filesIn, type Environment } from '../../system/paths.ts';
import type { Launcher, OwnStore } from '../launcher.ts';
import { announcedUrl, EndpointClient } from './endpoint-client.ts';
import { describeNotice } from './notices.ts';
import { outputOf, type LocalShell } from './shell.ts';

const CALLER = { kind: 'cli' } as const;
const PATIENCE = 30_000;
const ANSWER_SECONDS = 300;
const STATUS_SECONDS = 8;
// Other commands may rightly take minutes. `status` is how a person learns that the app has stalled, and
// `policy check` can do without `tools.toolkits`.
const MUST_BE_QUICK = ['status', 'tools.toolkits'];
const STALLED =
  `Countersign is running but has not answered for ${STATUS_SECONDS} seconds, so it decides no calls. ` +
  '`countersign halt` still works.';

function runningApp(home: string): EndpointClient | undefined {
  const url = announcedUrl(home);
  const { cliToken, proof } = filesIn(home);
  if (!url || !existsSync(cliToken)) return undefined;
  // After an upgrade, the app that still runs may be the earlier one.
  return new EndpointClient(url, readFileSync(cliToken, 'utf8'), existsSync(proof) ? 'gate' : 'earlier');
}

async function askApp(
  app: EndpointClient,
  name: string,
  input: unknown,
  isQuiet?: boolean,
): Promise<Requested<unknown>> {
  const signal = MUST_BE_QUICK.includes(name) ? AbortSignal.timeout(STATUS_SECONDS * 1000) : undefined;
  const requested = await app
    .send<Requested<unknown>>('POST', `/v1/commands/${name}`, input, signal)
    .catch((error: unknown) => {
      throw signal?.aborted ? new Refusal('unreachable', STALLED) : error;
    });
  if (requested.state !== 'waiting' || !requested.reachable) return requested;
  if (!isQuiet) console.error("Waiting for the founder's answer on a card…");
  return app.send('GET', `/v1/requests/${requested.cardId}?wait=${ANSWER_SECONDS}`);
}

/** Commands go to the running app. With none, this process opens the store itself, until `close`. */
export function localShell(env: Environment, launcher: Launcher): LocalShell {
  const home = dataFolder(env);
  const startedAt = Date.now();
  let own: OwnStore | undefined;
  let storeless: OwnStore | undefined;
  let hasReadReceipts = false;

  /** The command may have run into damage, and what it printed then lacks what the repair could not save. */
  async function printNewNotices(): Promise<void> {
    const app = hasReadReceipts ? runningApp(home) : undefined;
    const asking = own?.request('notices.list', {}, CALLER) ?? (app && askApp(app, 'notices.list', {}));
    const notices = asking ? (outputOf(await asking) as Notice[]) : [];
    for (const notice of notices.filter(({ at }) => at >= startedAt))
      console.error(describeNotice(notice).join('\n'));
  }

  async function request(name: string, input: unknown): Promise<Requested<unknown>> {
    const { declarationOf } = await import('../../protocol/commands.ts');
    if (declarationOf(name)?.does === 'computes')
      return (storeless ??= await launcher.openWithoutStore(env)).request(name, input, CALLER);
    hasReadReceipts ||= name === 'receipts.list';
    // An endpoint.json may be stale, and its port another program's by now: the lock tells who is right.
    for (const deadline = Date.now() + PATIENCE; Date.now() < deadline; await sleep(50)) {
      const app = own ? undefined : runningApp(home);
      try {
        if (app) return await askApp(app, name, input, shell.showsCards);
      } catch (error) {
        if (!(error instanceof Refusal && ['not_running', 'no_badge'].includes(error.code))) throw error;
      }
      const store = own ?? (await launcher.openStore(env, name));
      if (!store) continue;
      if (!store.isBlank) own = store;
      // A blank store is opened anew for each request, and an upload makes many.
      return store.request(name, input, CALLER).finally(() => store.isBlank && store.close());
    }
    throw new Refusal('unreachable', `Another Countersign process holds ${home} and does not answer.`);
  }

  const shell: LocalShell = {
    local: true,
    launcher,
    env,
    cwd: process.cwd(),
    colour: Boolean(process.stdout.isTTY) && !env.NO_COLOR && env.TERM !== 'dumb',
    exitCode: 0,
    invoke: (async (name: string, input: unknown) => outputOf(await request(name, input))) as Invoke,
    print: (text) => void process.stdout.write(`${text}\n`),
    async follow(listener, onOpen) {
      const app = runningApp(home);
      if (!app) throw new Refusal('not_running', 'Countersign is not running.');
      const events = await app.open('GET', '/v1/events');
      await onOpen();
      try {
        for await (const line of createInterface({ input: events }))
          listener(JSON.parse(line) as ServiceEvent);
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== 'ECONNRESET') throw error;
      }
    },
    async close() {
      await printNewNotices().catch(() => undefined);
      await own?.close();
      own = undefined;
    },
  };
  return shell;
}
