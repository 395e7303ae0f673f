import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, it, onTestFinished } from 'vitest';
import { needs } from '../../../../test/support/needs.ts';
import { shellJob } from '../../../../test/support/shell-job.ts';

async function server() {
  const asked: string[] = [];
  const http = createServer((request, response) => response.end(String(asked.push(request.url ?? ''))));
  await once(http.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void http.close().closeAllConnections());
  return { port: (http.address() as AddressInfo).port, asked };
}

const offer = { can_confine: true };
const textFor = async (job: Awaited<ReturnType<typeof shellJob>>, command: string) =>
  (await job.call('terminal', { command }, offer)).run_input?.command as string;

it('learns the hosts that a script contacts, through the shell’s own proxy, and not the call’s own requests', async () => {
  const [feed, own, company] = await Promise.all([server(), server(), server()]);
  const job = await shellJob({
    'shop/sync.sh': `curl -s http://127.0.0.1:${feed.port}/a; curl -s http://127.0.0.2:${company.port}/b`,
  });
  const text = await textFor(job, `sh sync.sh; curl -s http://127.0.0.1:${own.port}/c`);
  const variables = { http_proxy: `http://127.0.0.1:${company.port}` };
  const ran = await job.bash(`${text}\necho " $http_proxy \${https_proxy-unset}"`, variables);
  expect(ran).toEqual({ code: 0, stdout: `111 ${variables.http_proxy} unset\n`, stderr: '' });
  expect(company.asked).toEqual([`http://127.0.0.2:${company.port}/b`]);
  expect(await job.proposed('program_hosts')).toEqual([
    `127.0.0.2:${company.port}`,
    `localhost:${feed.port}`,
  ]);
  expect((await job.propose()).warnings.join()).not.toContain('could be watched');
});

it('learns a loopback port that a program holds open without the proxy, and not one that only others use', async () => {
  needs('linux');
  const [database, other] = await Promise.all([server(), server()]);
  await fetch(`http://127.0.0.1:${other.port}`);
  const job = await shellJob({
    'shop/dump.sh': `exec 5<>/dev/tcp/127.0.0.1/${database.port}; until [ -e done ]; do sleep 0.02; done`,
  });
  const running = job.shell('bash dump.sh', { canConfine: true });
  await expect
    .poll(() => job.proposed('program_hosts').catch(() => []), { timeout: 10_000 })
    .toEqual([`localhost:${database.port}`]);
  await job.bash('touch done');
  await running;
});

it('keeps the folder, the exports, the input and the exit code, also once the gate has stopped', async () => {
  const job = await shellJob({ 'shop/src/app.py': '', 'shop/fail.sh': 'cat; exit 7' });
  const command = `cd src; export COLOUR="it's red"; sh ../fail.sh <<'EOF' # comment\n$text\nEOF`;
  const after =
    '\necho "$? ${PWD##*/} $COLOUR"; env | grep -i -e proxy -e countersign; echo "${countersign_after-}"';
  const expected = { code: 0, stdout: "$text\n7 src it's red\n\n", stderr: '' };
  const [live, late] = [await textFor(job, command), await textFor(job, command)];
  expect(await job.bash(live + after)).toEqual(expected);
  await job.app.restart(async () => expect(await job.bash(late + after)).toEqual(expected));
  expect(await job.bash(late + after)).toEqual(expected);
});

it('leaves alone what a proxy could change, and calls that have nothing to show', async () => {
  const job = await shellJob({ 'shop/sync.sh': 'true', 'shop/up.sh': 'docker compose up -d' });
  expect(await job.call('terminal', { command: 'sh sync.sh' }, offer)).toMatchObject({
    run_input_optional: true,
  });
  expect((await job.call('terminal', { command: 'sh sync.sh' })).run_input).toBeUndefined();
  for (const command of [
    'sudo sh sync.sh',
    'sh up.sh',
    'sh sync.sh &',
    'no_proxy=x sh sync.sh',
    'ls',
    'git commit -m x',
  ])
    expect(await textFor(job, command), command).toBeUndefined();
  const socks = { all_proxy: 'socks5://127.0.0.1:1' };
  const text = await textFor(job, 'sh sync.sh; sh -c \'set\' | grep -ci "^http"');
  expect((await job.bash(text, socks)).stdout).toBe('0\n');
});
