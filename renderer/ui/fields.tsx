import { useId, type ComponentProps, type ReactNode, type SyntheticEvent } from 'react';
import { classes } from './classes.ts';
import { Icon } from './Icon.tsx';
import './controls.css';

interface Labelled {
  label: string;
  /** Keeps the label for screen readers only. */
  hideLabel?: boolean;
  hint?: ReactNode;
  error?: string;
  className?: string;
}

interface Valued<Value> {
  value: Value;
  onChange: (value: Value) => void;
}

type FieldProps<Tag extends 'input' | 'select', Value = string> = Labelled &
  Valued<Value> &
  Omit<ComponentProps<Tag>, 'value' | 'onChange'>;

interface ControlProps {
  id: string;
  'aria-describedby'?: string;
  'aria-invalid'?: boolean;
}

function Field(props: Labelled & { control: (props: ControlProps) => ReactNode }): ReactNode {
  const { label, hideLabel, hint, error, className, control } = props;
  const id = useId();
  const note = error ?? hint;
  return (
    <div className={classes('field', className)}>
      <label htmlFor={id} className={hideLabel ? 'screen-reader-only' : 'field-label'}>
        {label}
      </label>
      {control({
        id,
        'aria-describedby': note ? `${id}-note` : undefined,
        'aria-invalid': error ? true : undefined,
      })}
      {note && (
        <p id={`${id}-note`} className={error ? 'field-error' : 'muted small'}>
          {note}
        </p>
      )}
    </div>
  );
}

/** Enter in one of its fields submits it, and the page stays where it is. */
export function Form({
  onSubmit,
  ...form
}: Omit<ComponentProps<'form'>, 'onSubmit'> & { onSubmit: () => void }): ReactNode {
  function submit(event: SyntheticEvent): void {
    event.preventDefault();
    onSubmit();
  }
  return <form {...form} onSubmit={submit} />;
}

export function TextField(props: FieldProps<'input'>): ReactNode {
  const { label, hideLabel, hint, error, className, onChange, ...rest } = props;
  return (
    <Field
      {...{ label, hideLabel, hint, error, className }}
      control={(own) => (
        <input
          className="control"
          spellCheck={false}
          onChange={(event) => onChange(event.target.value)}
          {...own}
          {...rest}
        />
      )}
    />
  );
}

interface Option<Value extends string> {
  value: Value;
  label: string;
}

export function SelectField<Value extends string>(
  props: FieldProps<'select', Value> & { options: readonly Option<Value>[] },
): ReactNode {
  const { label, hideLabel, hint, error, className, onChange, options, ...rest } = props;
  return (
    <Field
      {...{ label, hideLabel, hint, error, className }}
      control={(own) => (
        <select
          className="control"
          onChange={(event) => onChange(event.target.value as Value)}
          {...own}
          {...rest}
        >
          {options.map((option) => (
            <option key={option.value} value={option.value}>
              {option.label}
            </option>
          ))}
        </select>
      )}
    />
  );
}

/** The "/" key moves the focus here. */
export function SearchField({ label, value, onChange }: { label: string } & Valued<string>): ReactNode {
  return (
    <div className="search-field">
      <Icon name="search" />
      <input
        type="search"
        className="control"
        aria-label={label}
        placeholder={label}
        spellCheck={false}
        value={value}
        onChange={(event) => onChange(event.target.value)}
      />
    </div>
  );
}

interface CheckboxProps {
  label: ReactNode;
  hint?: ReactNode;
  checked: boolean;
  disabled?: boolean;
  onChange: (checked: boolean) => void;
}

export function Checkbox({ label, hint, onChange, ...rest }: CheckboxProps): ReactNode {
  return (
    <label className="checkbox">
      <input type="checkbox" onChange={(event) => onChange(event.target.checked)} {...rest} />
      <span className="grow">
        {label}
        {hint && <span className="checkbox-hint muted small">{hint}</span>}
      </span>
    </label>
  );
}

/** A choice among a few, all in view: tabs, a filter or a mode. The arrow keys move it. */
export function Segmented<Value extends string>(
  props: { label: string; options: readonly Option<Value>[] } & Valued<Value>,
): ReactNode {
  const { label, options, value, onChange } = props;
  const name = useId();
  return (
    <div className="segmented" role="radiogroup" aria-label={label}>
      {options.map((option) => (
        <label key={option.value}>
          <input
            type="radio"
            name={name}
            checked={option.value === value}
            onChange={() => onChange(option.value)}
          />
          {option.label}
        </label>
      ))}
    </div>
  );
}
