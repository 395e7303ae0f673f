// `countersign tools` and `countersign jw3-status`.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { isObject, numberText, type Json } from '../../protocol/call.ts';
import { formatProblem, plural, visible } from '../../protocol/text.ts';
import { usersLine } from '../../protocol/wording/tool-users.ts';
import { readTextFile } from '../../system/files.ts';
import { bundledPath } from '../../system/paths.ts';
import { columns, show, type AddCommands, type Shell } from './shell.ts';

export const indented = (lines: string[]): string[] => lines.map((line) => `  ${line}`);

const isScalar = (value: Json): boolean =>
  typeof value !== 'object' || value === null || numberText(value) !== undefined;

/** A JSON value as indented lines, for a person to read. */
function outline(value: Json): string[] {
  if (isScalar(value)) return [numberText(value) ?? visible(String(value))];
  const members = Object.entries(value as object).flatMap(([key, member]) => {
    const lines = outline(member);
    const label = isObject(value) ? `${visible(key)}:` : '-';
    const isPlain = isScalar(member) || lines[0] === 'none' || label === '-';
    return isPlain ? [`${label} ${lines[0]}`, ...indented(lines.slice(1))] : [label, ...indented(lines)];
  });
  return members.length > 0 ? members : ['none'];
}

const addJw3Status: AddCommands = (parent, shell) => {
  parent
    .command('jw3-status')
    .description('show JW3 positions and risk')
    .option('--json', 'print JSON')
    .action(async (format: { json?: boolean }) => {
      const status = await shell.invoke('jw3.status', {});
      const parts = Object.entries({ Positions: status.positions, Risk: status.risk });
      show(shell, format, status, () =>
        parts.flatMap(([title, { result, error }]) => [title, ...indented(outline(error ?? result ?? null))]),
      );
      if (parts.some(([, { error }]) => error)) shell.exitCode = 1;
    });
};

/** A file, or else a definition that ships with the app. */
function definitionText(shell: Shell, name: string): string {
  const [own, bundled] = [resolve(shell.cwd, name), bundledPath('policies/tools', `${name}.yaml`)];
  return readTextFile(/^\w+$/.test(name) && existsSync(bundled) ? bundled : own);
}

const addDefinitionCommands: AddCommands = (parent, shell) => {
  const tools = parent.command('tools').description('local programs as typed tools');
  tools
    .command('list')
    .description('show accepted definitions, and files that wait for you')
    .option('--json', 'print JSON')
    .action(async (format: { json?: boolean }) => {
      const listing = await shell.invoke('tools.list', {});
      const lines = [
        ...listing.toolkits.flatMap(({ toolkit, program, installed, tools: members }) => [
          `${toolkit}: ${program}${installed ? '' : ' (not found)'}`,
          ...indented(
            columns(members.map((tool) => [tool.name, tool.verb, tool.exit ? 'exit' : '', usersLine(tool)])),
          ),
        ]),
        ...listing.offers.flatMap(({ path, problems }) => [`Not accepted: ${path}`, ...indented(problems)]),
      ];
      show(shell, format, listing, () => (lines.length > 0 ? lines : ['There are no command tools.']));
    });
  tools
    .command('check <file>')
    .description('report each mistake in a definition with its line')
    .option('--json', 'print JSON')
    .action(async (file: string, format: { json?: boolean }) => {
      const checked = await shell.invoke('tools.check', { text: definitionText(shell, file) });
      show(shell, format, checked, () =>
        checked.ok
          ? [`The definition is sound: ${plural(checked.tools.length, 'tool')}.`]
          : checked.problems.map((problem) => formatProblem(file, problem)),
      );
      if (!checked.ok) shell.exitCode = 1;
    });
  tools
    .command('add <file>')
    .description('ask the founder to accept a definition; jw3 names the bundled one')
    .action(async (file: string) => {
      const added = await shell.invoke('tools.accept', { text: definitionText(shell, file) });
      shell.print(visible(`Accepted ${plural(added.tools.length, 'tool')}, run by ${added.program}.`));
    });
  tools
    .command('remove <toolkit>')
    .description('ask the founder to remove a definition')
    .action(async (toolkit: string) => {
      await shell.invoke('tools.remove', { toolkit });
      shell.print('Removed.');
    });
};

export const addToolsCommands: AddCommands = (parent, shell) => {
  addJw3Status(parent, shell);
  if (shell.local) addDefinitionCommands(parent, shell);
};
