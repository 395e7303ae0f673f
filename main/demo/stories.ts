import { arena } from './stories/arena.ts';
import { desk } from './stories/desk.ts';
import { swarm } from './stories/swarm.ts';
import { tour } from './stories/tour.ts';
import { triage } from './stories/triage.ts';
import type { Story } from './story.ts';

/** The first is the one that `countersign demo` plays. */
export const STORIES: [Story, ...Story[]] = [tour, triage, desk, swarm, arena];
