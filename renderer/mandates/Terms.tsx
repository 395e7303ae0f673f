// What the founder chooses on approving a mandate: its confinement, and the ships that need no card.
import type { ReactNode } from 'react';
import {
  MOST_SHIPS_A_RUN,
  type JobDetail,
  type ShipView,
  type TermsView,
} from '../../main/protocol/mandates.ts';
import { visible } from '../../main/protocol/text.ts';
import { seenText } from '../../main/protocol/wording/confinement.ts';
import { AgentText, Checkbox, classes, ErrorNotice, Section, Stack, TextField } from '../ui/index.ts';
import { Risk } from './tags.tsx';
import { isCount, type TermsForm } from './use-terms.ts';

const CONFINED =
  'They run in a sandbox built from this mandate, where its own scripts may run too. Other tools, such as `execute_code`, are not confined.';

function Confine({ job, terms, form }: { job: JobDetail; terms: TermsView; form: TermsForm }): ReactNode {
  const isOffered = !terms.obstacle || terms.confine || form.confine;
  const byRole = job.confinement?.by === 'role' && !job.confinement.obstacle;
  // The job's problems say already why its commands are denied.
  const warnings = form.isChanged || job.pending ? (form.preview?.warnings ?? []) : [];
  return (
    <Stack gap={1}>
      <Checkbox
        label={<strong>Confine its shell commands</strong>}
        hint={
          <>
            <WithCommands text={isOffered ? CONFINED : `Not offered. ${terms.obstacle}`} />
            {byRole && ' For now its role confines them, to their project.'}
          </>
        }
        checked={form.confine}
        disabled={!isOffered}
        onChange={form.setConfine}
      />
      <Notes notes={warnings} />
    </Stack>
  );
}

/** What stands between backticks is shown as code. */
function WithCommands({ text }: { text: string }): ReactNode {
  return text.split('`').map((part, index) => <AgentText key={index} text={part} code={index % 2 === 1} />);
}

function Notes({ notes }: { notes: string[] }): ReactNode {
  return (
    <div className="mandates-term-notes hide-if-empty" aria-live="polite">
      {notes.map((note) => (
        <Risk key={note} text={note} />
      ))}
    </div>
  );
}

function Ship({ ship, form }: { ship: ShipView; form: TermsForm }): ReactNode {
  const { name, text, seen, perRun } = ship;
  const count = form.countOf(name);
  const warnings = (form.preview?.ships.find((each) => each.name === name) ?? ship).warnings;
  const usual = String(perRun || Math.min(seen?.mostInARun ?? 1, MOST_SHIPS_A_RUN));
  const isWrong = count !== null && !isCount(count);
  return (
    <li className={classes('mandates-ship', count === null && 'mandates-unnamed')}>
      <Checkbox
        label={<AgentText text={name} code />}
        hint={<AgentText text={[text, seenText(ship)].filter(Boolean).join(' · ')} />}
        checked={count !== null}
        onChange={(isNamed) => form.setCount(name, isNamed ? usual : null)}
      />
      {count !== null && (
        <div className="mandates-ship-count line gap-2">
          <TextField
            hideLabel
            label={`Times a run: ${visible(name)}`}
            inputMode="numeric"
            aria-invalid={isWrong || undefined}
            value={count}
            onChange={(typed) => form.setCount(name, typed)}
          />
          <span className="muted">{count === '1' ? 'time' : 'times'} a run</span>
        </div>
      )}
      <Notes
        notes={isWrong ? [`Write a whole number from 1 to ${MOST_SHIPS_A_RUN}.`, ...warnings] : warnings}
      />
    </li>
  );
}

export function Terms({ job, form }: { job: JobDetail; form: TermsForm }): ReactNode {
  const { terms, mode, pending } = job;
  if (!terms) return null;
  const isIdle = mode === 'observe' && (form.confine || terms.ships.some(({ name }) => form.countOf(name)));
  return (
    <Stack className="mandates-terms inset">
      <ErrorNotice error={form.error} />
      <Confine job={job} terms={terms} form={form} />
      {terms.ships.length > 0 && (
        <Section heading="Let it ship without a card">
          <ul className="plain-list stack gap-2">
            {terms.ships.map((ship) => (
              <Ship key={ship.name} ship={ship} form={form} />
            ))}
          </ul>
        </Section>
      )}
      {isIdle && !pending && (
        <p className="muted small">The job is only observed, so this applies once you enforce it.</p>
      )}
    </Stack>
  );
}
