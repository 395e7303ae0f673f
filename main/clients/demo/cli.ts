import { Refusal } from '../../protocol/errors.ts';
import type { AddCommands, LocalShell } from '../cli/shell.ts';
import { untilInterrupted } from '../cli/signals.ts';
import { hasTerminal } from '../cli/standard-input.ts';
import { answerCardsInTerminal, terminalDevice } from '../cli/terminal-cards.ts';
import { canOpenWindows } from '../desktop/display.ts';
import type { Demo } from './demo.ts';

async function playInTerminal(demo: Demo, shell: LocalShell): Promise<void> {
  const canAnswer = hasTerminal();
  const interrupted = untilInterrupted();
  let stopCards: (() => void) | undefined;
  try {
    const gate = await demo.open(shell.launcher, canAnswer ? 'terminal' : 'nowhere');
    await gate.listen();
    if (canAnswer) stopCards = answerCardsInTerminal(gate.connect(terminalDevice()));
    await Promise.race([demo.play({ print: (line) => shell.print(line) }), interrupted]);
  } finally {
    stopCards?.();
    await demo.close();
  }
}

export const addDemoCommand: AddCommands<LocalShell> = (parent, shell) => {
  parent
    .subcommand('demo', 'watch scripted agents go through the real gate; needs no key, account or Hermes')
    .argument('[name]', 'the story to play', 'tour')
    .option('--terminal', 'play it in this terminal, even where there is a display')
    .option('--list', 'list the stories')
    .action(async (name: string, options: { terminal?: boolean; list?: boolean }) => {
      // Loaded here so that no other command pays for the stories.
      const [{ STORIES }, { Demo }] = await Promise.all([import('./stories.ts'), import('./demo.ts')]);
      const list = STORIES.map((each) => `${each.name.padEnd(8)}${each.title}`).join('\n');
      if (options.list) return shell.print(list);
      const story = STORIES.find((each) => each.name === name);
      if (!story) throw new Refusal('usage', `There is no demo named "${name}". These are:\n${list}`);
      const demo = new Demo(story, shell.env);
      if (options.terminal || !canOpenWindows()) return playInTerminal(demo, shell);
      (await import('../desktop/app.ts')).startDesktop({
        hidden: false,
        demo,
        openGate: () => demo.open(shell.launcher, 'desktop'),
      });
    });
};
