import { useId, type ChangeEvent, type ComponentProps, type ElementType, type ReactNode } from 'react';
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

type FieldProps<Tag extends 'input' | 'select' | 'textarea', Value = string> = Labelled &
  Valued<Value> &
  Omit<ComponentProps<Tag>, 'value' | 'onChange'>;

/** A control with its label, and its hint or error. Every other prop goes to the control. */
function Field(props: Labelled & Valued<string> & { control: ElementType; children?: ReactNode }): ReactNode {
  const { control: Control, label, hideLabel, hint, error, className, onChange, ...rest } = props;
  const id = useId();
  const note = error ?? hint;
  return (
    <div className={classes('stack gap-1', className)}>
      <label htmlFor={id} className={hideLabel ? 'screen-reader-only' : 'field-label'}>
        {label}
      </label>
      <Control
        id={id}
        className="control"
        aria-describedby={note ? `${id}-note` : undefined}
        aria-invalid={error ? true : undefined}
        onChange={(event: ChangeEvent<HTMLInputElement>) => onChange(event.target.value)}
        {...rest}
      />
      {note && (
        <p id={`${id}-note`} className={error ? 'field-error' : 'muted small'}>
          {note}
        </p>
      )}
    </div>
  );
}

/** Enter in one of its fields submits it, and the page stays where it is. */
export function Form({ onSubmit, ...form }: ComponentProps<'form'> & { onSubmit: () => void }): ReactNode {
  function submit(event: { preventDefault: () => void }): void {
    event.preventDefault();
    onSubmit();
  }
  return <form {...form} onSubmit={submit} />;
}

export function TextField(props: FieldProps<'input'>): ReactNode {
  const input = { spellCheck: false, ...props };
  return <Field control="input" {...input} />;
}

export function TextArea(props: FieldProps<'textarea'>): ReactNode {
  const area = { spellCheck: false, ...props };
  return <Field control="textarea" {...area} />;
}

export function SelectField<Value extends string>(
  props: FieldProps<'select', Value> & { options: readonly { value: Value; label: string }[] },
): ReactNode {
  const { options, onChange, ...select } = props;
  return (
    <Field control="select" {...select} onChange={(value) => onChange(value as Value)}>
      {options.map(({ value, label }) => (
        <option key={value} value={value}>
          {label}
        </option>
      ))}
    </Field>
  );
}

/** The "/" key moves the focus here. */
export function SearchField(props: { label: string; placeholder?: string } & Valued<string>): ReactNode {
  const { label, placeholder = label, value, onChange } = props;
  return (
    <div className="search-field">
      <Icon name="search" />
      <input
        type="search"
        className="control"
        aria-label={label}
        placeholder={placeholder}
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
        {hint && <span className="block muted small">{hint}</span>}
      </span>
    </label>
  );
}

interface SegmentedProps<Value extends string> extends Valued<Value> {
  label: string;
  /** Each value's label. A value that has none is not offered. */
  options: Record<Value, string | undefined>;
}

/** A choice among a few, all in view: tabs, a filter or a mode. The arrow keys move it. */
export function Segmented<Value extends string>(props: SegmentedProps<Value>): ReactNode {
  const { label, options, value, onChange } = props;
  const name = useId();
  const offered = (Object.keys(options) as Value[]).filter((option) => options[option]);
  return (
    <div className="segmented" role="radiogroup" aria-label={label}>
      {offered.map((option) => (
        <label key={option}>
          <input type="radio" name={name} checked={option === value} onChange={() => onChange(option)} />
          {options[option]}
        </label>
      ))}
    </div>
  );
}
