import type { AddCommands } from '../cli/shell.ts';

export const addHermesCommands: AddCommands = () => undefined;
