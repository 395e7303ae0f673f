import { arena } from './stories/arena.ts';
import { desk } from './stories/desk.ts';
import { swarm } from './stories/swarm.ts';
import { tour } from './stories/tour.ts';
import { triage } from './stories/triage.ts';
import type { Story } from './story.ts';

export const STORIES: Story[] = [tour, triage, desk, swarm, arena];
