import type { z } from 'zod';
import { DIAL_SUMMARIES, DIAL_SETTINGS, type DialSetting } from '../../../engine/company/dial.ts';
import { Refusal } from '../../../engine/errors.ts';
import type { Handlers } from '../../gate/command.ts';
import type { Caller } from '../../protocol/caller.ts';
import type { Core } from '../../gate/core.ts';
import { applyChange, checkUnchanged, prepareChange, requestFor, reviewOf, type Change } from './change.ts';
import { FoundingRunner, prepareFounding } from './founding.ts';
import { companyInForce, specOf } from './in-force.ts';
import { CURRENT, UNFINISHED, type founding } from '../../protocol/company.ts';
import { listOffers, specTextOf } from './library.ts';
import { drafts, foundedCompany, latestAttempt } from './records.ts';
import { viewOf } from './view.ts';

export function companyCommands(core: Core) {
  const runner = new FoundingRunner(core);
  const textOf = ({ source, spec }: z.output<typeof founding>, caller: Caller): string =>
    spec ?? specTextOf(core, source, caller, companyInForce(core) ?? foundedCompany(core).get());

  function moveTo(next: DialSetting): Change {
    const company = companyInForce(core);
    if (!company)
      throw new Refusal(
        'no_company',
        'No company is founded, so there is no dial. See `templates` and `found`.',
      );
    return prepareChange(core, company.spec, specOf(core, company), next);
  }

  return {
    'company.status'(_, caller) {
      const isAgent = caller.kind === 'badge';
      const [company, attempt] = [companyInForce(core), isAgent ? undefined : runner.attempt];
      return {
        company: company && {
          ...viewOf(specOf(core, company), company.setting, core.policy.current, core.env),
          ...(isAgent && { roles: [], tasks: [], next: [] }),
          source: CURRENT,
        },
        attempt: attempt && { ...attempt, source: UNFINISHED },
        settings: DIAL_SETTINGS.map((each) => ({ setting: each, summary: DIAL_SUMMARIES[each] })),
      };
    },
    'company.templates': (_, caller) => listOffers(core, caller),
    'company.discardDraft'({ source }) {
      drafts(core).delete(source);
      core.requests.dropStale();
      core.events.changed('company');
    },
    'company.dismissAttempt'() {
      latestAttempt(core).clear();
      core.events.changed('company');
    },
    'company.spec': (input, caller) => ({ text: textOf(input, caller) }),
    async 'company.plan'(input, caller) {
      const spec = textOf(input, caller);
      try {
        const { change, steps, ...rest } = prepareFounding(core, spec, input.setting);
        return {
          spec,
          plan: { ...rest, ...(await reviewOf(core, change)), steps: steps.map(({ title }) => title) },
        };
      } catch (error) {
        // The text comes back with its problem, so that the founder can mend it.
        if (error instanceof Refusal) return { spec, problem: error.message };
        throw error;
      }
    },
    'company.found': {
      describe(input, caller) {
        if (caller.kind === 'badge' && input.spec !== undefined)
          throw new Refusal('invalid_input', 'An agent can ask only for a template or a saved draft.');
        const founding = prepareFounding(core, textOf(input, caller), input.setting);
        runner.checkReady(founding, input.reviewed);
        const { company, change, steps, notes } = founding;
        const instructions = [
          ...company.roles.map(({ name, title, does }) =>
            `The role ${name} is told: You are the ${title}. ${does}`.trim(),
          ),
          ...company.tasks.map(({ title, body }) => body && `The task "${title}" says: ${body}`),
        ];
        const lines = [company.pitch, ...steps.map(({ title }) => title), ...notes, ...instructions];
        return requestFor(change, `Found ${company.name} at ${company.setting}`, lines.filter(Boolean));
      },
      async run(input, caller) {
        const founding = prepareFounding(core, textOf(input, caller), input.setting);
        await runner.found(founding, input.reviewed);
        return founding.company;
      },
    },
    'company.preview': (input) => reviewOf(core, moveTo(input.setting)),
    'company.mode': {
      describe(input) {
        const change = moveTo(input.setting);
        checkUnchanged(core, change, input.reviewed);
        if (change.before === change.after) return undefined;
        return requestFor(change, `Move the dial to ${input.setting}`, [DIAL_SUMMARIES[input.setting]]);
      },
      run(input) {
        const change = moveTo(input.setting);
        applyChange(core, change, input.reviewed);
        const changed = change.before !== change.after;
        if (changed) core.receipts.record('mode', { decision: input.setting });
        return { setting: input.setting, changed };
      },
    },
  } satisfies Handlers;
}
