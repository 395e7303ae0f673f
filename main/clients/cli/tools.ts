// `countersign tools` and `countersign jw3-status`.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { isObject, numberText, type Json } from '../../protocol/call.ts';
import { formatProblem, plural, visible } from '../../protocol/text.ts';
import type { CheckedFile, DefinitionListing, Jw3Status } from '../../protocol/tools.ts';
import { usersLine } from '../../protocol/wording/tool-users.ts';
import { readTextFile } from '../../system/files.ts';
import { bundledPath } from '../../system/paths.ts';
import { columns, indented, linesOr, type AddCommands } from './shell.ts';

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

function jw3Lines({ positions, risk }: Jw3Status): string[] {
  const part = ({ result, error }: typeof risk): string[] => indented(outline(error ?? result ?? null));
  return ['Positions', ...part(positions), 'Risk', ...part(risk)];
}

function listingLines({ toolkits, offers }: DefinitionListing): string[] {
  const accepted = toolkits.flatMap(({ toolkit, program, installed, tools }) => {
    const rows = tools.map((tool) => [tool.name, tool.verb, tool.exit ? 'exit' : '', usersLine(tool)]);
    return [`${toolkit}: ${program}${installed ? '' : ' (not found)'}`, ...indented(columns(rows))];
  });
  const offered = offers.flatMap(({ path, problems }) => [`Not accepted: ${path}`, ...indented(problems)]);
  return linesOr([...accepted, ...offered], 'There are no command tools.');
}

function checkLines({ ok, tools, problems }: CheckedFile, file: string): string[] {
  if (ok) return [`The definition is sound: ${plural(tools.length, 'tool')}.`];
  return problems.map((problem) => formatProblem(file, problem));
}

/** The definition of that name which ships with the app, or else a file. */
function definitionText(name: string): string {
  const bundled = bundledPath('policies/tools', `${name}.yaml`);
  return readTextFile(/^\w+$/.test(name) && existsSync(bundled) ? bundled : resolve(name));
}

export const addToolsCommands: AddCommands = (parent, shell) => {
  parent.subcommand('jw3-status', 'show JW3 positions and risk').shows(
    () => shell.invoke('jw3.status', {}),
    jw3Lines,
    ({ positions, risk }) => positions.error || risk.error,
  );
  if (!shell.local) return;
  const tools = parent.subcommand('tools', 'local programs as typed tools');
  tools
    .subcommand('list', 'show accepted definitions, and files that wait for you')
    .shows(() => shell.invoke('tools.list', {}), listingLines);
  tools.subcommand('check <file>', 'report each mistake in a definition with its line').shows(
    (file: string) => shell.invoke('tools.check', { text: definitionText(file) }),
    checkLines,
    ({ ok }) => !ok,
  );
  tools
    .subcommand('add <file>', 'ask the founder to accept a definition; jw3 names the bundled one')
    .says(async (file: string) => {
      const added = await shell.invoke('tools.accept', { text: definitionText(file) });
      return visible(`Accepted ${plural(added.tools.length, 'tool')}, run by ${added.program}.`);
    });
  tools
    .subcommand('remove <toolkit>', 'ask the founder to remove a definition')
    .says(async (toolkit: string) => {
      await shell.invoke('tools.remove', { toolkit });
      return 'Removed.';
    });
};
