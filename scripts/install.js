// Installs the npm packages if they are behind. Importing it also makes any failure end a script in one line.
import { ensureInstalled } from './freshness.js';
import { exitWith } from './quiet.js';

process.on('uncaughtException', exitWith);
ensureInstalled();
