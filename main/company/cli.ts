import type { AddCommands } from '../cli/shell.ts';

export const addCompanyCommands: AddCommands = () => undefined;
