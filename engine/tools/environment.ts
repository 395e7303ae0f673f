const ALWAYS_PASSED = ['PATH', 'HOME', 'XDG_CONFIG_HOME', 'TMPDIR'];
const PASSED_ON_WINDOWS = 'SYSTEMROOT WINDIR COMSPEC PATHEXT APPDATA LOCALAPPDATA USERPROFILE TEMP TMP';
/** No definition can ask for these: they hold the app's own keys and badges. */
const NEVER_PASSED = /^(?:ARCADE|COUNTERSIGN)_/i;

/** What a program that the app starts may see. A name that ends in `*` is a prefix. */
export function allowedEnvironment(
  env: Record<string, string | undefined>,
  extra: readonly string[],
  platform: string,
): Record<string, string> {
  const onWindows = platform === 'win32';
  const fold = (name: string): string => (onWindows ? name.toUpperCase() : name);
  const patterns = [...ALWAYS_PASSED, ...(onWindows ? PASSED_ON_WINDOWS.split(' ') : []), ...extra].map(fold);
  const isAllowed = (name: string): boolean =>
    patterns.some((pattern) =>
      pattern.endsWith('*') ? name.startsWith(pattern.slice(0, -1)) : name === pattern,
    );
  const passed: Record<string, string> = {};
  for (const [name, value] of Object.entries(env))
    if (value !== undefined && !NEVER_PASSED.test(name) && isAllowed(fold(name))) passed[name] = value;
  return passed;
}
