// A starting point for "floor", whose file this is.
import type { Story } from '../story.ts';

export const swarm: Story = {
  name: 'swarm',
  title: 'A hundred agents on four roles',
  policy: 'roles: {}\n',
  profiles: [],
  screen: 'floor',
  play: async (stage) => stage.narrate('This story is not written yet.'),
};
