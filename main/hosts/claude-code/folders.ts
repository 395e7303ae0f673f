// Where Claude Code keeps an administrator's settings.

/** These override the user's. */
export const MANAGED_FOLDERS = {
  darwin: '/Library/Application Support/ClaudeCode',
  win32: 'C:\\Program Files\\ClaudeCode',
  linux: '/etc/claude-code',
};
