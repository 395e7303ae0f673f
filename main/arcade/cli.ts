import type { AddCommands } from '../cli/shell.ts';

export const addArcadeCommands: AddCommands = () => undefined;
