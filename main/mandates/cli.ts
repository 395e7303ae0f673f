import type { AddCommands } from '../cli/shell.ts';

export const addMandatesCommands: AddCommands = () => undefined;
