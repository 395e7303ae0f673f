import type { AddCommands } from '../cli/shell.ts';

export const addDemoCommand: AddCommands = () => undefined;
