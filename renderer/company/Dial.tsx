import { useId, type ReactNode } from 'react';
import type { CompanyStatus, DialSetting } from '../../main/protocol/company.ts';
import { Row, Tag } from '../ui/index.ts';

interface DialProps {
  settings: CompanyStatus['settings'];
  value: DialSetting | undefined;
  inForce?: DialSetting;
  onChange: (setting: DialSetting) => void;
}

export function Dial({ settings, value, inForce, onChange }: DialProps): ReactNode {
  const name = useId();
  return (
    <div className="company-dial" role="radiogroup" aria-label="Setting">
      {settings.map(({ setting, summary }) => (
        <label key={setting} className="company-stop stack gap-1">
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
