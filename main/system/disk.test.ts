// Every call here is only evaluated. None is ever run.
import * as fc from 'fast-check';
import { chmodSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { protectionOf } from '../../test/support/hosts.ts';
import { job, mandateFrom, write } from '../../test/support/job.ts';
import { needs } from '../../test/support/needs.ts';
import { requireWorkdir } from './disk.ts';
import { fromWindows, toWindows } from './windows-paths.ts';

const NOBODY = 65534;

/** Runs `action` while the system refuses to look into `folder`. Root is refused nothing, so it steps down. */
function whileLocked(home: string, folder: string, action: () => void) {
  needs('posix');
  const isRoot = process.geteuid!() === 0;
  chmodSync(home, 0o755);
  chmodSync(folder, 0);
  if (isRoot) process.seteuid!(NOBODY);
  try {
    action();
  } finally {
    if (isRoot) process.seteuid!(0);
    chmodSync(folder, 0o755);
  }
}

describe('a disk that cannot answer', () => {
  test('says so, where an absent path is absent', () => {
    const { home, workdir, disk } = job(['locked/a.md', 'open/a.md'], { links: { link: 'locked/a.md' } });
    whileLocked(home, `${workdir}/locked`, () => {
      const kinds = (...paths: string[]) => paths.map((path) => disk.locate(`${workdir}/${path}`).kind);
      expect(kinds('locked/a.md', 'locked/b/c', 'locked/b/c/..', 'link')).toEqual(Array(4).fill('unknown'));
      expect(kinds('open/b.md', 'open/a.md/b', 'x'.repeat(300), 'a\0b')).toEqual(Array(4).fill(undefined));
      expect(kinds('locked', 'open/a.md')).toEqual(['folder', 'file']);
      expect([disk.list(`${workdir}/locked`), disk.list(`${workdir}/absent`)]).toEqual([undefined, []]);
      expect(() => requireWorkdir(disk, `${workdir}/locked/b`)).toThrow('cannot be looked at');
    });
  });

  test('is judged as the worse case by a mandate', () => {
    const { home, workdir, allowedAmong, blockedAmong, play } = job(['data/a.md', 'data/out/old.md']);
    const mandate = mandateFrom(`
mandate: 1
tools: [terminal, write_file, search_files]
paths:
  read: ['data/**']
  create: ['data/out/*.md']
  write: ['data/out/log.txt']
  delete: ['data/out/x.tmp']`);
    const steps = [
      write('data/out/new.md'),
      'echo x >> data/out/new.md',
      'cp data/a.md data/out/new.md',
      'cp data/a.md data/out/log.txt',
      'rm -r data/out/x.tmp',
      'cat data/out/*',
      'grep -r x data',
    ];
    expect(blockedAmong(mandate, steps)).toEqual([]);
    whileLocked(home, `${workdir}/data/out`, () => {
      expect(allowedAmong(mandate, steps)).toEqual([]);
      expect(play(mandate, [write('data/out/old.md')])[0]).toMatchObject([
        { message: 'The job may not overwrite data/out/old.md.' },
      ]);
      expect(blockedAmong(mandate, [write('data/out/log.txt'), 'cat data/a.md'])).toEqual([]);
    });
  });

  test('is judged as the worse case by self-protection', () => {
    const { home, workdir, disk } = job(['hermes/countersign/badge.json', 'data/own.key', 'locked/a.md']);
    symlinkSync(`${workdir}/data`, `${workdir}/locked/link`);
    const judge = (command: string) =>
      protectionOf({
        disk,
        dataFolder: `${workdir}/data`,
        appFolder: '/opt/app',
        env: { HERMES_HOME: `${workdir}/hermes` },
      })('terminal', { command }, { cwd: workdir })?.kind;
    whileLocked(home, `${workdir}/hermes`, () => expect(judge('cat hermes/c*/b*')).toBe('deny'));
    whileLocked(home, `${workdir}/data`, () => expect(judge('grep -r --include=*.key x .')).toBe('deny'));
    whileLocked(home, `${workdir}/locked`, () => {
      expect(judge('chmod 700 locked && cat locked/link/own.key')).toBe('card');
      expect([judge('cat locked/a.md'), judge('chmod 700 locked')]).toEqual([undefined, undefined]);
    });
  });
});

test.each([
  ['/c/Users/me', 'c:/Users/me'],
  ['/d', 'd:/'],
  ['/tmp', 'C:\\Temp'],
  ['/tmp/a.txt', 'C:\\Temp/a.txt'],
  ['//server/share/a', '//server/share/a'],
  ['/tmpfile', undefined],
  ['/etc/hosts', undefined],
  ['/', undefined],
  [fromWindows('\\\\?\\C:\\a\\b'), 'c:/a/b'],
])("Git Bash's %s is %s on Windows", (path, native) => expect(toWindows(path, 'C:\\Temp')).toBe(native));

describe('at one moment', () => {
  test('every path is where it is at any other time, whatever was asked before', async () => {
    const links = { link: 'a/b', dangling: 'nowhere', up: '..', loop: 'loop' };
    const { workdir, disk } = job(['a/b/c.md', 'a/file'], { links });
    const name = fc.constantFrom(
      'a',
      'b',
      'c.md',
      'file',
      'repo',
      'absent',
      '.',
      '..',
      '',
      ...Object.keys(links),
    );
    const path = fc.array(name, { maxLength: 4 }).map((names) => [workdir, ...names].join('/'));
    await fc.assert(
      fc.property(fc.array(path), (paths) => {
        const locateAll = () => paths.map((each) => disk.locate(each));
        expect(disk.atOneMoment!(locateAll)).toEqual(locateAll());
      }),
      { seed: 15, numRuns: 500 },
    );
  });

  test('the next one sees a link that was made meanwhile', () => {
    const { home, workdir, disk } = job([]);
    const look = () => disk.atOneMoment!(() => disk.locate(`${workdir}/key`).path);
    expect(look()).toBe(`${workdir}/key`);
    symlinkSync(`${home}/.ssh/id_rsa`, `${workdir}/key`);
    expect(look()).toBe(`${home}/.ssh/id_rsa`);
  });
});
