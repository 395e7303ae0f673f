import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { letFilesAge, shellJob } from '../../../test/support/shell-job.ts';

const REPOSITORY = { 'shop/.git/HEAD': 'ref: refs/heads/main\n', 'shop/.git/index': '' };

describe('what a watched job’s programs change', () => {
  it('is learned as a person would write it', async () => {
    const job = await shellJob({
      ...REPOSITORY,
      'shop/.gitignore': 'site/\n',
      'shop/site/old.html': '',
      'shop/src/version.py': '',
      'shop/src/app.py': '',
      'shop/src/stale.txt': '',
      'shop/reports/first.md': '',
      'shop/build.sh': `mkdir -p fresh/deep; echo > fresh/deep/a; echo > site/index.html; echo 2 >> src/version.py
        echo > reports/$(date +%F).md; sleep 0.1; rm src/stale.txt; echo > .git/index`,
    });
    await job.shell('sh build.sh');
    expect(await job.proposed('program_writes')).toEqual([
      'fresh/**',
      'reports/<date>.md',
      'site/**',
      'src/stale.txt',
      'src/version.py',
    ]);
    expect((await job.propose()).shown?.text).toContain('"site/**"  # seen 1x');
  });

  it('leaves out credentials, guarded places, what tools obey, and what the run’s calls or others did', async () => {
    const job = await shellJob({
      ...REPOSITORY,
      'shop/.git/hooks/keep': '',
      'shop/.git/config': '',
      '.hermes/logs/agent.log': '',
      '.bashrc': '',
      'shop/odd.sh': `echo > .env; echo > .git/hooks/pre-commit; echo > .git/config; echo > CLAUDE.md; echo > .mcp.json
        mkdir -p .claude; echo > .claude/settings.json; cd ..; for name in .bashrc .hermes/logs/agent.log; do : >> $name; touch $name; done
        echo > shop/kept.txt`,
    });
    for (let night = 0; night < 2; night++) {
      writeFileSync(join(job.workdir, 'README.md'), 'The founder was here.');
      await letFilesAge();
      await job.call('terminal', { command: 'sh ./odd.$EXT > log.txt' });
      await job.bash('sh odd.sh > log.txt');
      await job.call('write_file', { path: 'notes.md', content: 'x' });
      writeFileSync(join(job.workdir, 'notes.md'), 'x');
      expect(await job.proposed('program_writes')).toEqual(['kept.txt']);
      job.nextRun();
    }
  });

  it('is learned outside the workdir where the script names the folder, or two runs agree', async () => {
    const job = await shellJob({
      'backups/old.tar': '',
      '.local/share/feeds/seen.db': '',
      '.local/share/browser/history': '',
      'shop/sync.sh':
        'echo > ~/backups/shop.tar; cd ..; cd .local/share; echo >> feeds/seen.db; for d in b*r; do echo >> $d/history; done',
    });
    await job.shell('sh sync.sh');
    expect(await job.proposed('program_writes')).toEqual([`${job.home}/backups/shop.tar`]);
    job.nextRun();
    await job.shell('sh sync.sh');
    expect(await job.proposed('program_writes')).toEqual([
      `${job.home}/.local/share/feeds/seen.db`,
      `${job.home}/backups/shop.tar`,
    ]);
  });

  it('gets a glob for names that change, with a host that sends no result, and outlasts a restart', async () => {
    const job = await shellJob({ 'shop/data/seed.txt': '', 'shop/dump.sh': 'echo > data/dump-$1.csv' });
    for (const name of ['red', 'blue']) {
      await job.shell(`sh dump.sh ${name}`, { isSilent: true });
      await job.propose();
      job.nextRun();
    }
    await job.app.restart();
    expect(await job.proposed('program_writes')).toEqual(['data/dump-*.csv']);
  });

  it('is forgotten when the call is erased while it is being watched', async () => {
    const job = await shellJob({ 'shop/make.sh': 'echo > private-name.txt' });
    await job.shell('sh make.sh', { isSilent: true });
    await job.app.invoke('mandate.status', { job: 'nightly' });
    const ids = (await job.app.receipts()).map(({ id }) => id);
    await job.app.invoke('receipts.erase', { ids });
    await job.call('terminal', { command: 'ls' });
    expect(await job.proposed('program_writes')).toEqual([]);
  });
});

describe('programs that nobody watched', () => {
  const learnFrom = async (...commands: string[]) => {
    const { app, workdir } = await shellJob({ ...REPOSITORY, 'shop/package.json': '{}' });
    const calls = commands.map((command) => ({ run: '1', tool: 'terminal', input: { command } }));
    const { text } = await app.invoke('mandate.learn', { job: 'j', workdir, calls });
    return [...(text.split('program_writes:')[1] ?? '').matchAll(/- "(.*)"/g)].map(([, rule]) => rule);
  };

  it('get what they are known to need', async () => {
    expect(await learnFrom('git commit -m x', 'npm install')).toEqual([
      '.git/**',
      'node_modules/**',
      'package-lock.json',
    ]);
    expect(await learnFrom('git pull')).toEqual(['**', '.git/**']);
    expect(await learnFrom('git status', 'git branch --list', 'npm install -g tsx', 'npm test')).toEqual([]);
  });

  it('are named in the proposal', async () => {
    const job = await shellJob({ 'shop/sync.sh': 'true' });
    await job.shell('sh sync.sh');
    await job.call('terminal', { command: 'git commit -m x' });
    expect((await job.propose()).warnings).toContain(
      'Not all hosts used by “sh sync.sh” could be watched. If the job is confined, the sandbox refuses those that no rule names.',
    );
  });
});

describe('a job that writes and runs its own script', () => {
  it('may give it a new name, and only confinement lets it run', async () => {
    const job = await shellJob();
    for (const name of ['tmp_sum.sh', 'tmp_total.sh']) {
      await job.call('write_file', { path: name, content: 'true' });
      writeFileSync(join(job.workdir, name), 'true');
      await job.shell(`sh ${name}`);
      job.nextRun();
    }
    const { shown } = await job.propose();
    expect(shown?.leftOut).toContain(
      'Unless it is confined, the job may not run tmp_sum.sh, because it can also write that file.',
    );
    expect(await job.proposed('create')).toEqual(['tmp_*.sh']);
  });
});
