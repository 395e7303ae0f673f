import type { AddCommands } from '../cli/shell.ts';

export const addRecordsCommands: AddCommands = () => undefined;
