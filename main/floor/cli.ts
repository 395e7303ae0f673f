import type { AddCommands } from '../cli/shell.ts';

export const addFloorCommands: AddCommands = () => undefined;
