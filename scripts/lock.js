// Lets commands that start at once take turns at building or installing.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { tmpdir, userInfo } from 'node:os';
import { join } from 'node:path';

const RETRY_MILLISECONDS = 100;
/** A lock file is empty only for the instant between its creation and its first write. */
const EMPTY_MILLISECONDS = 5000;

function isAbandoned(file) {
  try {
    const holder = Number(fs.readFileSync(file, 'utf8'));
    if (!holder) return Date.now() - fs.statSync(file).mtimeMs > EMPTY_MILLISECONDS;
    process.kill(holder, 0);
    return false;
  } catch (error) {
    // EPERM: the number now belongs to another user's process.
    return error.code === 'ESRCH' || error.code === 'EPERM';
  }
}

function acquire(file) {
  for (;;) {
    try {
      return fs.writeFileSync(file, String(process.pid), { flag: 'wx' });
    } catch (error) {
      if (error.code !== 'EEXIST') throw error;
    }
    if (isAbandoned(file)) fs.rmSync(file, { force: true });
    else Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, RETRY_MILLISECONDS);
  }
}

/** Runs `work` while no other process of this user works on `subject`. */
export function inTurn(subject, work) {
  const name = createHash('sha256').update(`${userInfo().username} ${subject}`).digest('hex').slice(0, 16);
  const file = join(tmpdir(), `countersign-${name}.lock`);
  acquire(file);
  try {
    return work();
  } finally {
    fs.rmSync(file, { force: true });
  }
}
