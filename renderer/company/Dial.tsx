import { useId, type ReactNode } from 'react';
import { Row, Tag } from '../ui/index.ts';
import type { Setting, Status } from './types.ts';

interface DialProps {
  settings: Status['settings'];
  value: Setting | undefined;
  inForce?: Setting;
  onChange: (setting: Setting) => void;
}

export function Dial({ settings, value, inForce, onChange }: DialProps): ReactNode {
  const name = useId();
  return (
    <div className="company-dial" role="radiogroup" aria-label="Setting">
      {settings.map(({ setting, summary }) => (
        <label key={setting} className="company-stop">
          <Row>
            <input type="radio" name={name} checked={setting === value} onChange={() => onChange(setting)} />
            <strong className="grow">{setting}</strong>
            {setting === inForce && <Tag tone="good">in force</Tag>}
          </Row>
          <span className="muted small">{summary}</span>
        </label>
      ))}
    </div>
  );
}
