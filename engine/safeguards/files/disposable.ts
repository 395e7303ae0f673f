// Files and folders that a build, an install or a test run makes, and makes again.
import { foldName } from '../../effects/paths.ts';
import { itemsOf } from './path-table.ts';

const FOLDERS = new Set(
  itemsOf(`node_modules, bower_components, vendor, pods, deps, venv, .venv, virtualenv, site-packages, .bundle, .yarn
    build, _build, .build, dist, dist-newstyle, out, output, target, obj, _site, zig-out, deriveddata, storybook-static
    .next, .nuxt, .output, .svelte-kit, .astro, .angular, .docusaurus, .expo, .vite, .turbo, .nx, .vercel, .serverless
    cdk.out, .terraform, .gradle, .dart_tool, .stack-work, elm-stuff, .tox, .nox, .eggs, .hypothesis, .ipynb_checkpoints
    __pycache__, coverage, htmlcov, .nyc_output, test-results, playwright-report, generated, __generated__, cmakefiles
    tmp, .tmp, temp, scratch, log, logs, cache, .cache, .pnpm-store`),
);
const FOLDER_PATTERN =
  /[._-]cache$|\.(?:egg|dist)-info$|^(?:\.?venv|tmp|temp|build|dist|cmake-build)[._-]|[._-](?:tmp|temp)$/;

const FILES = new Set(
  itemsOf(`.ds_store, thumbs.db, .coverage, coverage.xml, .eslintcache, nohup.out, package-lock.json, pnpm-lock.yaml
    go.sum, bun.lockb`),
);
const EXTENSIONS = new Set(
  itemsOf(`o, a, so, dylib, dll, exe, obj, class, pyc, pyo, map, tsbuildinfo, log, out, tmp, temp, bak, orig, rej, swp
    swo, pid, lock, aux, gcda, gcno, prof, snap`),
);

export function isDisposableFolder(name: string): boolean {
  const folded = foldName(name);
  return FOLDERS.has(folded) || FOLDER_PATTERN.test(folded);
}

/** Unlike `build`, `cache` or `logs`, such a name is never that of a folder of source code. */
export const isSurelyDisposable = (name: string): boolean =>
  isDisposableFolder(name) && (/^(?:dist|venv)$/.test(name) || /[._-]/.test(name));

/** `name` may be a wildcard, such as `*.pyc`. */
export function isDisposableFile(name: string): boolean {
  const folded = foldName(name);
  const extension = folded.includes('.') ? folded.slice(folded.lastIndexOf('.') + 1) : '';
  return FILES.has(folded) || EXTENSIONS.has(extension) || folded.endsWith('~');
}

/** Made by itself wherever a file manager or Python has been. `name` may be a wildcard. */
export const isLitter = (name: string): boolean =>
  /^(?:\.ds_store|thumbs\.db|__pycache__)$|\.pyc$/.test(foldName(name));

export const isDisposable = (name: string): boolean => isDisposableFolder(name) || isDisposableFile(name);
