// A starting point for "floor", whose file this is.
import type { Story } from '../story.ts';

export const desk: Story = {
  name: 'desk',
  title: 'A paper-trading desk',
  policy: 'roles: {}\n',
  profiles: [],
  screen: 'floor',
  play: async (stage) => stage.narrate('This story is not written yet.'),
};
