import { ensureInstalled } from './freshness.js';
import { exitWith } from './quiet.js';

process.on('uncaughtException', exitWith);
ensureInstalled();
