import { expect, it } from 'vitest';
import { readErrorLines } from './error-lines.ts';

const refusedIn = (line: string) =>
  readErrorLines([line], {
    folders: ['/work'],
    barrierAt: (path) => ({
      path,
      barrier: path.includes('.ssh') ? 'hidden' : 'read-only',
      exists: path.endsWith('key'),
    }),
  }).refusals.map((refusal) => 'file' in refusal && `${refusal.file.access} ${refusal.file.path}`);

it.each([
  ['bash: line 1: out/a b.txt: Read-only file system', 'create /work/out/a b.txt'],
  ['bash: line 1: /srv/a b.txt: Read-only file system', 'create /srv/a b.txt'],
  ['job.sh: 3: cannot create out.txt: Read-only file system', 'create /work/out.txt'],
  ["OSError: [Errno 30] Read-only file system: '../x.csv'", 'create /x.csv'],
  ["Error: EROFS: read-only file system, mkdir '/work/dist'", 'mkdir /work/dist'],
  ['mkdir: cannot create directory ‘build’: Read-only file system', 'mkdir /work/build'],
  ["mv: cannot move 'a' to 'b': Read-only file system", 'create /work/b'],
  ['panic: open /srv/out.db: read-only file system', 'create /srv/out.db'],
  [
    "x.rb:1:in `initialize': Read-only file system @ rb_sysopen - /srv/r.txt (Errno::EROFS)",
    'create /srv/r.txt',
  ],
  ['cat: /home/me/.ssh/key: No such file or directory', 'read /home/me/.ssh/key'],
  ['cat: /home/me/.ssh/absent: No such file or directory', undefined],
  ['cat: /work/key: Permission denied', undefined],
  ['error: could not write config file .git/config: Device or resource busy', 'create /work/.git/config'],
  ['bash: /srv/a.txt: Operation not permitted', 'create /srv/a.txt'],
  ['cat: /home/me/.ssh/key: Operation not permitted', 'read /home/me/.ssh/key'],
  ['error: Read-only file system (os error 30)', undefined],
  ['A read-only file system is one that cannot be changed.', undefined],
])('%s', (line, expected) => {
  expect(refusedIn(line)).toEqual(expected ? [expected] : []);
});
