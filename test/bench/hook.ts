// A whole allowed hook, with the tray app running, against an empty round trip.
import { startApp } from '../support/desktop.ts';
import { startBareServer } from './bare-server.ts';
import { type Figure, median, percentile, ratio } from './figures.ts';
import { timeInHermes } from './in-hermes.ts';
import { CALLS, makeWorkdir, POLICY } from './workload.ts';

function figuresOf(name: string, times: number[], empty: number[]): Figure[] {
  const byTool = CALLS.map(({ tool }, place) => {
    const own = times.filter((_, index) => index % CALLS.length === place);
    return ratio(`  p50 of ${tool}`, median(own), median(empty), 'ms');
  });
  return [
    ratio(`${name}, p50`, median(times), median(empty), 'ms', { atMost: 2 }),
    ratio(`${name}, p95`, percentile(times, 0.95), percentile(empty, 0.95), 'ms', { atMost: 3 }),
    ...byTool,
  ];
}

export async function measure(): Promise<Figure[]> {
  const app = await startApp({ policy: POLICY, profiles: ['default'] });
  const [node, electron] = [
    await startBareServer(app.desktop),
    await startBareServer(app.desktop, 'electron'),
  ];
  try {
    const workdir = makeWorkdir(app.desktop.folder);
    const times = await timeInHermes(workdir, {
      node,
      role: { app, session: 'a-chat' },
      electron,
    });
    return [
      ...figuresOf('Role policy', times.role, times.node),
      ratio('An empty trip to a blank Electron app, p50', median(times.electron), median(times.node), 'ms'),
    ];
  } finally {
    await Promise.all([node.close(), electron.close()]);
    await app.close();
  }
}
