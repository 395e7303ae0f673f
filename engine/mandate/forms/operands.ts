// What the readers of forms share: the command that they are given, and the tests that its operands must pass.
import { mayBeFolder, type Disk } from '../../effects/disk.ts';
import { UNKNOWN } from '../../effects/effects.ts';
import { readArguments, type Arguments, type OptionTable } from '../../effects/options.ts';
import { absolute, isWithin } from '../../effects/paths.ts';
import { isSecretPath } from '../secret-paths.ts';

export interface FormSubject {
  /** After expansion, with the program first. */
  argv: string[];
  /** With links resolved. */
  folder: string;
  disk: Disk;
  /** Whether all that lies under a folder may be handed to a program: it can be listed, and holds no credential. */
  isSafeTree: (folder: string) => boolean;
}

/** Gives a command's forms, the one that describes it best first. */
export type FormReader = (subject: FormSubject) => string[];

/** Undefined unless the table has every option. Some programs take a value that starts with a dash for an option. */
export function readKnown(args: string[], table: OptionTable): Arguments | undefined {
  const parsed = readArguments(args, table);
  const isKnown =
    parsed.understood &&
    parsed.options.every(({ value }) => !/^-\D/.test(value)) &&
    args.every((word) => !word.includes(UNKNOWN));
  return isKnown ? parsed : undefined;
}

/** Whether a path leads to something in the command's own folder that is no credential, by its name or through a link. */
export function isOrdinaryPath(operand: string, { folder, disk }: FormSubject): boolean {
  const { path } = disk.locate(absolute(operand, folder));
  const written = operand.startsWith('/') ? '' : operand;
  return isWithin(path, folder) && !isSecretPath(path.slice(folder.length)) && !isSecretPath(written);
}

/** As `isOrdinaryPath`, for a program that takes in all that lies under a folder. */
export function isOrdinaryTree(operand: string, subject: FormSubject): boolean {
  const { path, kind } = subject.disk.locate(absolute(operand, subject.folder));
  return isOrdinaryPath(operand, subject) && (!mayBeFolder(kind) || subject.isSafeTree(path));
}
