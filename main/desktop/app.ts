export function startDesktop(options: { hidden: boolean }): void {
  throw new Error(`The desktop is not built yet (hidden: ${options.hidden}).`);
}

export const isDesktopStarted = (): boolean => false;
