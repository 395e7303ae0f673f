// A starting point for "floor", whose file this is.
import type { Story } from '../story.ts';

export const arena: Story = {
  name: 'arena',
  title: 'A governed desk beside an ungoverned one',
  policy: 'roles: {}\n',
  profiles: [],
  screen: 'floor',
  play: async (stage) => stage.narrate('This story is not written yet.'),
};
