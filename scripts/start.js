import './install.js';

await import('../bin/countersign.js');
