// Showing, accepting and removing command tools.
import { Refusal } from '../../../engine/errors.ts';
import type { Policy } from '../../../engine/policy/policy.ts';
import { plural } from '../../../engine/text/visible.ts';
import { accessTo } from '../../../engine/tools/access.ts';
import { readDefinition } from '../../../engine/tools/definition.ts';
import { defaultsOf } from '../../../engine/tools/plan.ts';
import type { Handlers } from '../../gate/command.ts';
import type { Receipts } from '../../gate/receipts/receipts.ts';
import type { LocalToolkits } from '../../gate/tools/local-toolkits.ts';
import type { ToolkitPreview, ToolkitView } from '../../protocol/tools.ts';
import type { Environment } from '../../system/paths.ts';
import { findProgram, isProgram } from '../../system/program.ts';
import { textDiff } from '../../system/text-diff.ts';
import type { AcceptedToolkit, CommandTools } from './command-tools.ts';
import { notInstalled, type DefinitionFiles } from './definition-files.ts';

export interface DefinitionParts {
  env: Environment;
  policy: { readonly current: Policy };
  receipts: Receipts;
}

function viewOf(policy: Policy, { definition, text, program }: AcceptedToolkit): ToolkitView {
  const { toolkit, tools } = definition;
  return {
    toolkit,
    text,
    program,
    installed: isProgram(program),
    tools: tools.map((tool) => ({
      name: tool.name,
      description: tool.description,
      confirms: tool.confirm !== undefined,
      ...accessTo(policy, tool.name, defaultsOf(toolkit, tool)),
    })),
  };
}

export function definitionCommands(
  { env, policy, receipts }: DefinitionParts,
  tools: CommandTools,
  files: DefinitionFiles,
  toolkits: LocalToolkits,
) {
  /** The toolkit that accepting `text` would give. */
  function propose(text: string, expectedProgram?: string): AcceptedToolkit {
    const reading = readDefinition(text);
    if (!reading.ok) {
      const lines = reading.problems.map(({ line, message, suggestion = '' }) =>
        `Line ${line}: ${message} ${suggestion}`.trim(),
      );
      throw new Refusal('invalid_file', lines.join('\n'));
    }
    const { definition } = reading;
    toolkits.refuseIfTaken(definition.toolkit, tools);
    const program = findProgram(definition.program, env);
    if (!program) throw new Refusal('not_found', notInstalled(definition));
    if (expectedProgram !== undefined && program !== expectedProgram) {
      throw new Refusal('changed', `"${definition.program}" is now ${program}. Review it again.`);
    }
    return { text, program, definition };
  }

  function describe({ text, program, definition }: AcceptedToolkit): Omit<ToolkitPreview, keyof ToolkitView> {
    const { toolkit, environment } = definition;
    const before = tools.get(toolkit);
    const views = viewOf(policy.current, { text, program, definition }).tools;
    const free = views.filter(({ verb }) => verb !== 'ship');
    const isAnyCarded = free.some(({ users }) => users.some(({ card }) => card !== 'never'));
    return {
      title: before
        ? `Accept the changed ${toolkit} tools`
        : `Add ${plural(views.length, `${toolkit} tool`)}`,
      lines: [
        `Runs ${program}${environment.length > 0 ? `, which also sees ${environment.join(', ')}` : ''}.`,
        `${free.length} of ${views.length} are looks or drafts${isAnyCarded ? '' : ', which need no card'}.`,
      ],
      diff: textDiff(`${toolkit}.yaml`, before?.text ?? '', text),
      warnings: before && before.program !== program ? [`The program was ${before.program} until now.`] : [],
    };
  }

  function acceptedAs(toolkit: string): AcceptedToolkit {
    const accepted = tools.get(toolkit);
    if (!accepted) throw new Refusal('not_found', `No command tools are named "${toolkit}".`);
    return accepted;
  }

  return {
    'tools.list': () => ({
      folder: files.folder,
      toolkits: tools.accepted().map((accepted) => viewOf(policy.current, accepted)),
      offers: files.offers(),
    }),
    'tools.check'({ text }) {
      const reading = readDefinition(text);
      if (!reading.ok) return { ...reading, tools: [] };
      return { ok: true, problems: [], tools: reading.definition.tools.map(({ name }) => name) };
    },
    'tools.preview'({ text }) {
      const proposed = propose(text);
      return { ...viewOf(policy.current, proposed), ...describe(proposed) };
    },
    'tools.accept': {
      describe({ text, program }, caller) {
        const proposed = propose(text, program);
        const before = tools.get(proposed.definition.toolkit);
        if (before?.text === text && before.program === proposed.program)
          throw new Refusal('refused', 'That definition is accepted already.');
        if (caller.kind === 'file' && !files.offers().some((offer) => offer.text === text))
          throw new Refusal('changed', 'The file has changed again.');
        return describe(proposed);
      },
      run({ text, program: expectedProgram }) {
        const { definition, program } = propose(text, expectedProgram);
        files.write(definition.toolkit, text);
        tools.pin(definition.toolkit, { text, program });
        receipts.record('accept_tools', { input: { toolkit: definition.toolkit, program } });
        return viewOf(policy.current, { definition, text, program });
      },
    },
    'tools.discardEdit'({ toolkit }) {
      files.write(toolkit, tools.get(toolkit)?.text);
      toolkits.changed();
      return null;
    },
    // Unlike `tools.discardEdit`, this also takes a file that is too broken to name its toolkit.
    'tools.discardFile'({ path }) {
      const keptAs = files.discard(path);
      toolkits.changed();
      return { keptAs };
    },
    // Removing loosens: an agent may then run the program from its shell.
    'tools.remove': {
      describe: ({ toolkit }) => ({
        title: `Remove the ${toolkit} tools`,
        warnings: [`Agents will no longer be kept from running ${acceptedAs(toolkit).program} in a shell.`],
      }),
      run({ toolkit }) {
        acceptedAs(toolkit);
        files.write(toolkit, undefined);
        tools.pin(toolkit, undefined);
        receipts.record('remove_tools', { input: { toolkit } });
        return null;
      },
    },
  } satisfies Handlers;
}
