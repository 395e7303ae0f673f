import { execFileSync } from 'node:child_process';
import { chromium } from 'playwright';
import { onTestFinished } from 'vitest';
import { needs } from './needs.ts';

// With these, the browser talks to nothing but the pages that it is sent to.
const QUIET = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];

/** Real Chromium, until the running test ends. */
export async function startBrowser() {
  if (!process.env.CHROMIUM) needs('linux');
  const executablePath =
    process.env.CHROMIUM ?? execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim();
  const browser = await chromium.launch({ executablePath, args: QUIET });
  onTestFinished(() => browser.close());
  return browser;
}
