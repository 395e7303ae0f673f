// What confinement adds to a command, beside what bare bubblewrap adds. Each side asks a real `serve` first.
import { execFile, execFileSync, spawn } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as rest } from 'node:timers/promises';
import { promisify } from 'node:util';
import { parse, stringify } from 'yaml';
import { root } from '../../scripts/runtime.js';
import { inTurns, median, millisecondsOf, rounded, type Figure } from './figures.ts';
