import { ensureBuilt } from '../../scripts/freshness.js';

export const setup = ensureBuilt;
