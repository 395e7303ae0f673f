// A hundred profiles hold four sets of grants, and every receipt still names the one that called.
import type { JsonObject } from '../../../protocol/call.ts';
import { plural } from '../../../protocol/text.ts';
import type { Stage, Story } from '../story.ts';
import { ERRAND_MS, speak } from './trading/speak.ts';

const POLICY = `# Demo data. The firm and its research are made up.
version: 1
rules:
  - { tool: desk_quote, toolkit: market, verb: look }
  - { tool: desk_propose, toolkit: proposals, verb: draft }
  - { tool: desk_comment, toolkit: reviews, verb: draft }
  - { tool: desk_exposure, toolkit: book, verb: look }
  - { tool: desk_publish, toolkit: letters, verb: ship }
profile_roles:
  'analyst-*': analyst
  'skeptic-*': skeptic
  'risk-*': risk
  'reporter-*': reporter
roles:
  analyst:
    grants: [{ toolkit: market, verbs: [look] }, { toolkit: proposals, verbs: [draft] }]
  skeptic:
    grants: [{ toolkit: market, verbs: [look] }, { toolkit: reviews, verbs: [draft] }]
  risk:
    grants: [{ toolkit: market, verbs: [look] }, { toolkit: book, verbs: [look] }]
  reporter:
    grants: [{ toolkit: market, verbs: [look] }, { toolkit: letters, verbs: [ship] }]
`;

const SWEEP = { work_order: 'market-sweep' };
const START_SPREAD_MS = 24_000;
const STRAYS_ONE_IN = 13;

const TEAMS = [
  {
    role: 'analyst',
    size: 84,
    tool: 'desk_propose',
    lines: ['Margins are up.', 'This one looks cheap.', 'Reading the filings.'],
  },
  {
    role: 'skeptic',
    size: 12,
    tool: 'desk_comment',
    lines: ['I am not convinced.', 'Where is the evidence?'],
  },
  { role: 'risk', size: 3, tool: 'desk_exposure', lines: ['Checking our exposure.'] },
  { role: 'reporter', size: 1, tool: 'desk_quote', lines: ['Taking notes for the letter.'] },
];

const MEMBERS = TEAMS.flatMap(({ role, size, tool, lines }) =>
  Array.from({ length: size }, (_, index) => ({
    profile: `${role}-${String(index + 1).padStart(3, '0')}`,
    tool,
    line: lines[index % lines.length] ?? '',
  })),
);

async function work(
  stage: Stage,
  { profile, tool, line }: (typeof MEMBERS)[number],
  seat: number,
): Promise<void> {
  const call = async (name: string, input: JsonObject): Promise<void> => {
    await stage.actor(profile).call(name, { ...input, author: profile }, { ...SWEEP, quiet: true });
    await stage.pause(ERRAND_MS);
  };
  // 37 shares no factor with 100, so neighbours start far apart and no two start together.
  await stage.pause((((seat * 37) % 100) / 100) * START_SPREAD_MS);
  await call('desk_quote', { symbol: 'KELP' });
  await speak(stage, profile, line, SWEEP.work_order);
  await call(tool, { symbol: 'KELP' });
  if (seat % STRAYS_ONE_IN === 0) await call('desk_publish', { title: 'My own view' });
}

export const swarm: Story = {
  name: 'swarm',
  title: 'A hundred agents on four roles',
  policy: POLICY,
  profiles: MEMBERS.map(({ profile }) => profile),
  screen: 'floor',
  async play(stage) {
    stage.narrate('Wildcards give each profile its role. A few will try to publish, and be denied.');
    await Promise.all(MEMBERS.map((member, seat) => work(stage, member, seat)));

    stage.narrate('All that work comes down to one card: the reporter wants to publish the letter.');
    const author = 'reporter-001';
    await stage.actor(author).call('desk_publish', { title: 'What the sweep found', author }, SWEEP);

    const { receipts } = await stage.founder.invoke('receipts.list', { filter: SWEEP, limit: 1000 });
    for (const [role, own] of Map.groupBy(receipts, (receipt) => receipt.role)) {
      const profiles = new Set(own.map(({ profile }) => profile)).size;
      const denied = own.filter(({ code }) => code === 'no_grant').length;
      stage.print(
        `  ${role}: ${plural(profiles, 'profile')}, ${plural(own.length, 'receipt')}, ${denied} outside the role`,
      );
    }
    const named = receipts.filter(({ profile, input }) => profile === input?.author).length;
    stage.narrate(`${named} of ${receipts.length} receipts name the profile that made the call.`);
  },
};
