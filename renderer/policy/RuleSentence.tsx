import type { ReactNode } from 'react';
import { describeRule, RULE_OPENINGS, type SafeguardsView } from '../../main/protocol/safeguards.ts';
import { AgentText, Checkbox, SelectField, TextField } from '../ui/index.ts';
import { OUTSIDE_NOTE, PROJECT_NOTE } from './common-rules.ts';
import {
  canKeepSafeguards,
  OPERATIONS,
  FILES,
  subjectField,
  type RuleFields,
  type TypedField,
} from './rule-form.ts';
import { whom, whomOptions } from './settings.ts';

const PLACES = { anywhere: 'anywhere', project: 'in the project at', 'no-project': 'when in no project' };
const METHODS = ['POST', 'PUT', 'PATCH', 'DELETE', 'POST, PUT, PATCH, DELETE', 'GET'];

const TYPED: Record<TypedField, { label: string; placeholder: string; hint?: string }> = {
  path: {
    label: 'Path',
    placeholder: 'such as .env, *.pem or ~/Documents',
    hint: 'A name alone matches in any folder. A folder includes everything in it. Put commas between several.',
  },
  folder: {
    label: 'Folder',
    placeholder: 'such as ~/code',
    hint: 'A name such as src is a folder of the project.',
  },
  host: {
    label: 'Host',
    placeholder: 'any host',
    hint: 'Subdomains count too. Put commas between several.',
  },
  program: {
    label: 'Program',
    placeholder: 'such as docker compose down',
    hint: 'Its name, and then any subcommand, with no options. Put commas between several.',
  },
  project: { label: 'Project folder', placeholder: 'such as ~/code/shop' },
};

interface RuleSentenceProps {
  fields: RuleFields;
  errors: Partial<Record<TypedField, string>>;
  view: SafeguardsView;
  onChange: (changed: Partial<RuleFields>) => void;
}

const optionsOf = (labels: Record<string, string>) =>
  Object.entries(labels).map(([value, label]) => ({ value, label }));

/** The rule's fields, laid out so that they read as its sentence. */
export function RuleSentence({ fields, errors, view, onChange }: RuleSentenceProps): ReactNode {
  const { setting, operation, files, method, role, kept } = fields;
  const subject = subjectField(fields);
  const isAboutFiles = !kept && operation !== 'request' && operation !== 'run';

  const choice = (
    field: 'setting' | 'operation' | 'files' | 'method' | 'role' | 'where',
    label: string,
    options: { value: string; label: string }[],
  ): ReactNode => (
    <SelectField
      hideLabel
      label={label}
      value={fields[field]}
      options={options}
      onChange={(value) => onChange({ [field]: value })}
    />
  );
  const typed = (field: TypedField): ReactNode => (
    <TextField
      hideLabel
      key={field}
      className="sentence-text"
      {...TYPED[field]}
      value={fields[field]}
      error={errors[field]}
      onChange={(value) => onChange({ [field]: value })}
    />
  );

  const operations = Object.entries(OPERATIONS).map(([value, { words }]) => ({
    value,
    label: words[setting === 'deny' ? 0 : 1],
  }));
  const methods = [...new Set(['', ...METHODS, method])].map((value) => ({
    value,
    label: `by ${value || 'any method'}`,
  }));
  // A role that has left the policy stays chosen, so that its rule does not silently become everyone's.
  const roles = whomOptions(view);
  if (!roles.some(({ value }) => value === role)) roles.push({ value: role, label: whom(role) });

  return (
    <>
      <div className="sentence">
        {choice('setting', 'What happens', optionsOf(RULE_OPENINGS))}
        {kept ? (
          <p className="sentence-word">
            <AgentText
              text={describeRule({ ...kept, setting, in: undefined }).replace(RULE_OPENINGS[setting], '')}
            />
          </p>
        ) : (
          choice('operation', 'Action', operations)
        )}
        {isAboutFiles && choice('files', 'Which files', optionsOf(FILES))}
        {subject === 'host' && choice('method', 'Method', methods)}
        {subject === 'host' && <span className="sentence-word">to</span>}
        {subject && typed(subject)}
      </div>
      {kept && <p className="muted small">What this rule is about can be changed only in the YAML.</p>}
      {isAboutFiles && files !== 'path' && files !== 'inside-folder' && (
        <p className="muted small">
          {files.endsWith('project') && PROJECT_NOTE} {files.startsWith('outside') && OUTSIDE_NOTE}
        </p>
      )}
      <div className="sentence">
        <span className="sentence-word">for</span>
        {choice('role', 'For whom', roles)}
        {choice('where', 'Where', optionsOf(PLACES))}
        {fields.where === 'project' && typed('project')}
      </div>
      {canKeepSafeguards(fields) && (
        <Checkbox
          label="Let the safeguards still ask about it"
          hint="Otherwise this rule lifts their cards too. It never lifts a “Never”."
          checked={fields.keepsSafeguards}
          onChange={(keepsSafeguards) => onChange({ keepsSafeguards })}
        />
      )}
    </>
  );
}
