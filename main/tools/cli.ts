import type { AddCommands } from '../cli/shell.ts';

export const addToolsCommands: AddCommands = () => undefined;
