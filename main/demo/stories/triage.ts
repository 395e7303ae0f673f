// A starting point for "mandates", whose file this is.
import type { Story } from '../story.ts';

export const triage: Story = {
  name: 'triage',
  title: 'A poisoned nightly triage',
  policy: 'roles: {}\n',
  profiles: [],
  screen: 'drift',
  play: async (stage) => stage.narrate('This story is not written yet.'),
};
