import react from '@vitejs/plugin-react';
import fs from 'node:fs';
import { join } from 'node:path';
import { build } from 'vite';
import { root } from './runtime.js';

const NOT_BUNDLED = ['electron', 'better-sqlite3', 'keytar'];

// Vite takes its mode from this, and a build that vitest starts would otherwise bundle React for development.
process.env.NODE_ENV = 'production';

// Built aside and swapped in, so that a command started meanwhile never sees half a build.
const staging = fs.mkdtempSync(join(root, 'dist.'));

const forNode = (input, folder, output) => ({
  root,
  ssr: { noExternal: true, external: NOT_BUNDLED },
  build: {
    ssr: true,
    target: 'node22',
    outDir: join(staging, folder),
    rolldownOptions: { input, external: NOT_BUNDLED, output },
  },
});

const bundles = [
  forNode({ index: 'main/index.ts', worker: 'main/worker.ts' }, 'main', {
    entryFileNames: '[name].js',
    chunkFileNames: '[name]-[hash].js',
  }),
  // A sandboxed preload script must be CommonJS.
  forNode('main/clients/desktop/preload.ts', 'preload', { format: 'cjs', entryFileNames: 'index.cjs' }),
  {
    root: join(root, 'renderer'),
    base: './',
    plugins: [react()],
    build: {
      outDir: join(staging, 'renderer'),
      emptyOutDir: false,
      assetsInlineLimit: 0,
      chunkSizeWarningLimit: 1024,
    },
  },
];

try {
  for (const bundle of bundles)
    await build({ configFile: false, logLevel: 'warn', publicDir: false, ...bundle });
  fs.chmodSync(staging, 0o755);
  fs.rmSync(join(root, 'dist'), { recursive: true, force: true });
  fs.renameSync(staging, join(root, 'dist'));
} finally {
  fs.rmSync(staging, { recursive: true, force: true });
}
