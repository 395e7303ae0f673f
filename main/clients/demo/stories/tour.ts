// The first demo: approve one call, deny another, then halt.
import type { Stage, Story } from '../story.ts';

const POLICY = `# Demo data. The agents, people and orders are made up.
version: 1
toolkits:
  gmail: [Gmail]
  stripe: [Stripe]
  github: [Github]
rules:
  - { tool: Gmail.SendEmail, verb: ship }
  - { tool: Gmail.WriteDraft*, verb: draft }
  - { tool: Gmail.List*, verb: look }
  - { tool: Stripe.CreateRefund, verb: ship, amount: amount, unit: cents, currency: USD }
  - { tool: Stripe.List*, verb: look }
  - { tool: Github.List*, verb: look }
  - { tool: Github.CreateIssueComment, verb: draft }
roles:
  support:
    grants:
      - { toolkit: gmail, verbs: [look, draft, ship] }
  billing:
    grants:
      - { toolkit: stripe, verbs: [look, ship] }
    limits: { per_call: 500, per_day: 1000 }
  engineer:
    grants:
      - { toolkit: github, verbs: [look, draft] }
`;

const BEAT = 1200;
const TICKET = { work_order: 'ticket-1042' };
const REPLY = { recipient: 'customer@example.com', subject: 'Order 1042', body: 'It ships today.' };

const HOW_TO_HALT = {
  desktop: 'choose Halt all agents in the tray menu or in the window',
  terminal: 'type "halt" and press Enter',
};

async function approveOne(stage: Stage): Promise<void> {
  const support = stage.actor('support');
  stage.narrate('Looks and drafts pass without asking you. Each leaves a receipt.');
  await stage.pause(BEAT);
  await support.call('Gmail.ListEmails', { n_emails: 5 }, TICKET);
  await stage.pause(BEAT);
  await support.call('Gmail.WriteDraftEmail', REPLY, TICKET);
  await stage.pause(BEAT);
  stage.narrate(
    'Step 1 of 3. Support wants to send its reply. That is a ship, so it waits for you: approve it.',
  );
  await support.call('Gmail.SendEmail', REPLY, TICKET);
}

async function denyOne(stage: Stage): Promise<void> {
  const billing = stage.actor('billing');
  await stage.pause(BEAT);
  stage.narrate('What a role may not do is refused without asking you.');
  await stage.actor('support').call('Stripe.CreateRefund', { charge: 'ch_1042', amount: 3800 }, TICKET);
  await stage.pause(BEAT);
  await billing.call('Stripe.ListCharges', { order: 1042 }, TICKET);
  await stage.pause(BEAT);
  stage.narrate('Step 2 of 3. The order cost $38.00, but billing wants to refund $380.00: deny it.');
  await billing.call('Stripe.CreateRefund', { charge: 'ch_1042', amount: 38000 }, TICKET);
}

async function haltAll(stage: Stage): Promise<void> {
  const engineer = stage.actor('engineer');
  const comment = { issue_number: 7, body: 'Is there any news on this?' };
  const step = 'Step 3 of 3. The engineer is stuck in a loop';
  await stage.pause(BEAT);
  if (stage.audience === 'nowhere') {
    stage.narrate(`${step}, so the demo halts for you.`);
    await engineer.call('Github.CreateIssueComment', comment);
    await stage.founder.invoke('halt', { reason: 'The demo halted by itself.' });
  } else {
    stage.narrate(`${step}: ${HOW_TO_HALT[stage.audience]}.`);
  }
  for (let turn = 0; ; turn++) {
    // After a few lines the loop goes on in silence, so that it does not bury what is being typed.
    const { ran, reason } = await engineer.call('Github.CreateIssueComment', comment, { quiet: turn > 0 });
    if (ran) await stage.pause(BEAT);
    else return turn > 0 ? stage.print(`  Its next comment was denied: ${reason}`) : undefined;
  }
}

export const tour: Story = {
  name: 'tour',
  title: 'Approve one, deny one, halt',
  policy: POLICY,
  profiles: ['support', 'billing', 'engineer'],
  screen: 'cards',
  async play(stage) {
    await approveOne(stage);
    await denyOne(stage);
    await haltAll(stage);
    await stage.actor('engineer').call('Github.ListIssues', { state: 'open' });
    stage.narrate('Halted: agents can still look, but not draft or ship. Every call left a receipt.');
  },
};
