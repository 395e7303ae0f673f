import { ensureInstalled } from './freshness.js';

ensureInstalled();
await import('../bin/countersign.js');
