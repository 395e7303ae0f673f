// Uses no Electron, so that the command line can ask.

/** Whether this process is an Electron app with a screen to open windows on. */
export function canOpenWindows(): boolean {
  const { DISPLAY, WAYLAND_DISPLAY } = process.env;
  return process.type === 'browser' && (process.platform !== 'linux' || Boolean(DISPLAY || WAYLAND_DISPLAY));
}

export function isWayland(): boolean {
  const { WAYLAND_DISPLAY, XDG_SESSION_TYPE } = process.env;
  return process.platform === 'linux' && (Boolean(WAYLAND_DISPLAY) || XDG_SESSION_TYPE === 'wayland');
}
