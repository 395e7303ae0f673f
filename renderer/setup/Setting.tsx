import type { ReactNode } from 'react';
import { Row } from '../ui/index.ts';

interface SettingProps {
  name: string;
  hint?: ReactNode;
  problem?: string;
  /** The control. */
  children?: ReactNode;
}

export function Setting({ name, hint, problem, children }: SettingProps): ReactNode {
  return (
    <div className="setting line gap-4">
      <div className="grow">
        <h3>{name}</h3>
        <p className="muted">{hint}</p>
        {problem && (
          <p className="field-error" role="alert">
            {problem}
          </p>
        )}
      </div>
      <Row>{children}</Row>
    </div>
  );
}
