// Between Windows's paths and those of engine/effects, which are Git Bash's: `C:\x` is `/c/x`.

export function fromWindows(path: string): string {
  return path
    .replaceAll('\\', '/')
    .replace(/^(?:\/\/[?.]\/)?([a-z]):\/?/i, (_, drive: string) => `/${drive.toLowerCase()}/`);
}

/**
 * Git Bash mounts the user's temporary folder as `/tmp`. It takes any other path with no drive, such as `/etc`,
 * from the folder that it is installed in. We do not know that folder, so such a path gives undefined.
 */
export function toWindows(path: string, temporaryFolder: string): string | undefined {
  if (/^\/tmp(?:\/|$)/.test(path)) return temporaryFolder + path.slice('/tmp'.length);
  if (/^\/[a-z](?:\/|$)/i.test(path)) return path.replace(/^\/([a-z])\/?/i, '$1:/');
  return /^\/\/[^/]/.test(path) ? path : undefined;
}
