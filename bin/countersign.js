#!/usr/bin/env node
// Starts Countersign under the right runtime. Keep this file and its imports runnable on Node 20.
import { spawn } from 'node:child_process';
import { constants } from 'node:os';
import { join } from 'node:path';
import { ensureBuilt } from '../scripts/freshness.js';
import { exitWith } from '../scripts/quiet.js';
import { electronProgram, ensureLibraries, nodeRuntime, root } from '../scripts/runtime.js';

const LOADER_FAILED = 127;
const args = process.argv.slice(2);

function opensWindows() {
  const hasDisplay = process.platform !== 'linux' || process.env.DISPLAY || process.env.WAYLAND_DISPLAY;
  const isDemo =
    args[0] === 'demo' && !args.some((arg) => ['--terminal', '--list', '--help', '-h'].includes(arg));
  return hasDisplay && (isDemo || args.every((arg) => arg === '--hidden'));
}

function chooseRuntime() {
  if (!opensWindows()) return { ...nodeRuntime(), leading: [join(root, 'dist/main/index.js')] };
  const { ELECTRON_RUN_AS_NODE, ...env } = process.env;
  // Chromium refuses to start its sandbox as root.
  return {
    program: electronProgram(),
    env,
    leading: process.getuid?.() === 0 ? ['--no-sandbox', root] : [root],
  };
}

function launch() {
  const { program, env, leading } = chooseRuntime();
  // The app ends when descriptor 3 closes, so it never outlives a killed launcher.
  const child = spawn(program, [...leading, ...args], {
    stdio: ['inherit', 'inherit', 'inherit', 'pipe'],
    env: { ...env, COUNTERSIGN_LIFELINE: '3' },
  });
  // On Windows any signal kills outright, and a command already gets Ctrl-C from the console that it shares.
  const forwardsSignals = process.platform !== 'win32' || opensWindows();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.on(signal, () => forwardsSignals && child.kill(signal));
  }
  child.on('error', exitWith);
  child.on('exit', (code, signal) => {
    if (code === LOADER_FAILED && ensureLibraries(program)) launch();
    else process.exit(code ?? 128 + constants.signals[signal]);
  });
}

process.on('uncaughtException', exitWith);
ensureBuilt();
launch();
