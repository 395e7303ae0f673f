import { useEffect, useState, type ReactNode } from 'react';
import { shownPath } from '../../main/protocol/effects.ts';
import type { Explanation, Setting } from '../../main/protocol/safeguards.ts';
import { visible } from '../../main/protocol/text.ts';
import {
  AgentText,
  Button,
  EffectList,
  ErrorNotice,
  Notice,
  Panel,
  Row,
  SelectField,
  Tag,
  TextArea,
  TextField,
  useCommand,
  useDebounced,
  Warnings,
} from '../ui/index.ts';
import { SETTING_WORDS } from './settings.ts';

const EXAMPLES = ['git push --force', 'cat ~/.ssh/id_rsa', 'npm test'];

const VERDICTS = {
  allow: { title: 'It would run', word: 'allowed', tone: 'good' },
  card: { title: 'You would be asked', word: 'asks', tone: 'warning' },
  deny: { title: 'It would be denied', word: 'denied', tone: 'danger' },
} as const satisfies Record<Setting, object>;

const STRICTEST_FIRST = ['deny', 'card', 'allow'] as const;

/** It outlives the screen, but is not stored, since a command may hold a secret. */
let lastTyped = { command: '', folder: '' };

function Answer({ answer }: { answer: Explanation }): ReactNode {
  const { verdict, because, reason, warnings, effects, home, project, caveat } = answer;
  const judgements = STRICTEST_FIRST.flatMap((setting) =>
    effects.flatMap((effect) => effect.judgements.filter((each) => each.setting === setting)),
  );
  // A judgement that stops the call gives the reason itself.
  const isExplained = verdict === 'allow' || judgements.some(({ setting }) => setting === verdict);
  return (
    <>
      <Notice
        tone={VERDICTS[verdict].tone}
        title={VERDICTS[verdict].title + (answer.policy === 'starter' ? ' under the starter policy' : '')}
      >
        <p>
          Decided by: <AgentText text={because} />
        </p>
        {answer.confinement && <p>{answer.confinement}</p>}
        {!isExplained && (
          <p>
            <AgentText text={reason} />
          </p>
        )}
      </Notice>
      <Warnings warnings={warnings} />
      {judgements.length > 0 && (
        <ul className="judgements plain-list" aria-label="What the safeguards and rules say">
          {judgements.map((judgement, index) => (
            <li key={index}>
              <Tag tone={SETTING_WORDS[judgement.setting].tone}>{VERDICTS[judgement.setting].word}</Tag>
              <div>
                <AgentText text={judgement.text} />
                <p className="muted small">
                  <AgentText text={judgement.because} />
                </p>
              </div>
            </li>
          ))}
        </ul>
      )}
      <EffectList
        folds
        report={{ home, project: project ?? undefined, effects: effects.map(({ effect }) => effect) }}
      />
      <div className="muted small stack gap-1">
        <p>
          {project === null ? (
            'The call is in no project.'
          ) : (
            <AgentText text={`The project is ${shownPath(project, { home })}.`} />
          )}
        </p>
        <p>{caveat}</p>
      </div>
    </>
  );
}

/** `shownRole` is the one whose safeguards are on the screen, which it follows until another is chosen here. */
export function TryIt({ roles, shownRole }: { roles: string[]; shownRole?: string }): ReactNode {
  const [typed, setTyped] = useState(lastTyped);
  const [chosen, setChosen] = useState<{ role: string; shownRole?: string }>();
  useEffect(() => void (lastTyped = typed), [typed]);

  const wanted = chosen && chosen.shownRole === shownRole ? chosen.role : shownRole;
  const role = roles.find((name) => name === wanted) ?? roles[0];
  const isBlank = typed.command.trim() === '';
  // While the text is changing there is no answer, so that none stands beside a command that it is not about.
  const isSettled = useDebounced(typed) === typed;
  const { data, error } = useCommand(
    'policy.explain',
    { input: { command: typed.command }, cwd: typed.folder, role },
    { enabled: isSettled && !isBlank, refetchOnWindowFocus: true },
  );
  const setCommand = (command: string): void => setTyped({ ...typed, command });

  return (
    <Panel title="Try a command" description="See what would happen. Nothing is run." className="try-it">
      <TextArea
        hideLabel
        label="Command"
        placeholder="Type a command"
        value={typed.command}
        onChange={setCommand}
      />
      <div className="try-it-context">
        <TextField
          label="In the folder"
          placeholder="~"
          value={typed.folder}
          onChange={(folder) => setTyped({ ...typed, folder })}
        />
        {role !== undefined && (
          <SelectField
            label="As the role"
            value={role}
            options={roles.map((value) => ({ value, label: visible(value) }))}
            onChange={(name) => setChosen({ role: name, shownRole })}
          />
        )}
      </div>
      {isBlank && (
        <Row gap={1}>
          {EXAMPLES.map((example) => (
            <Button key={example} small aria-label={`Try ${example}`} onClick={() => setCommand(example)}>
              <code>{example}</code>
            </Button>
          ))}
        </Row>
      )}
      <div className="stack gap-3 hide-if-empty" aria-live="polite">
        {isSettled && (error ? <ErrorNotice error={error} /> : data && <Answer answer={data} />)}
      </div>
    </Panel>
  );
}
