// The page is served from the app's own files, and can reach nothing but the IPC contract.
import { readFile } from 'node:fs/promises';
import { extname, join, sep } from 'node:path';
import { app, protocol, type Session, session } from 'electron';
import { bundledPath } from '../../system/paths.ts';

const SCHEME = 'countersign';
const ORIGIN = `${SCHEME}://app`;
export const PAGE = `${ORIGIN}/index.html`;

const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "font-src 'self'",
  "img-src 'self' data:",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

const CONTENT_TYPES = new Map([
  ['.html', 'text/html; charset=utf-8'],
  ['.js', 'text/javascript'],
  ['.css', 'text/css'],
  ['.svg', 'image/svg+xml'],
  ['.png', 'image/png'],
  ['.woff2', 'font/woff2'],
]);

export function isOwnPage(url: string): boolean {
  return url.replace(/(?:\?gate=\w+)?(?:#.*)?$/s, '') === PAGE;
}

async function serve(request: Request): Promise<Response> {
  const folder = bundledPath('dist', 'renderer');
  const { host, pathname } = new URL(request.url);
  const file = join(folder, pathname);
  const type = CONTENT_TYPES.get(extname(file));
  const isServed = host === 'app' && file.startsWith(folder + sep);
  const content = isServed && (await readFile(file).catch(() => undefined));
  if (!content || !type) return new Response(null, { status: 404 });
  return new Response(new Uint8Array(content), {
    headers: {
      'Content-Type': type,
      'Content-Security-Policy': CONTENT_SECURITY_POLICY,
      'X-Content-Type-Options': 'nosniff',
    },
  });
}

/** Must run before the app is ready. */
export function hardenApp(): void {
  protocol.registerSchemesAsPrivileged([{ scheme: SCHEME, privileges: { standard: true, secure: true } }]);
  app.on('web-contents-created', (_event, contents) => {
    contents.on('will-navigate', (event) => isOwnPage(event.url) || event.preventDefault());
    contents.on('will-attach-webview', (event) => event.preventDefault());
    contents.setWindowOpenHandler(() => ({ action: 'deny' }));
  });
}

/** The session of every window. A demo's stays in memory, since Chromium would write after its folder is removed. */
export function hardenedSession(isDemo: boolean): Session {
  const own = session.fromPartition(isDemo ? 'demo' : 'persist:window', { cache: false });
  if (own.protocol.isProtocolHandled(SCHEME)) return own;
  own.protocol.handle(SCHEME, serve);
  own.setPermissionRequestHandler((_contents, _permission, answer) => answer(false));
  own.setPermissionCheckHandler(() => false);
  // The spelling checker would download dictionaries.
  own.setSpellCheckerEnabled(false);
  own.on('will-download', (event) => event.preventDefault());
  own.webRequest.onBeforeRequest(({ url }, answer) =>
    answer({ cancel: ![`${ORIGIN}/`, 'devtools://'].some((start) => url.startsWith(start)) }),
  );
  return own;
}
