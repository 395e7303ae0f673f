import type { ReactNode } from 'react';
import { Button, desktop, ErrorNotice, Panel, Row, useAction, useCapabilities } from '../ui/index.ts';

export function DemoSection(): ReactNode {
  const stories = useCapabilities()?.stories ?? [];
  const start = useAction((story: string) => desktop('startDemo', { story }));
  return (
    <Panel
      title="Demos"
      description="Scripted agents call the real gate, in a window and a data folder of their own."
    >
      <ErrorNotice error={start.error} />
      <Row>
        {stories.map(({ name, title }) => (
          <Button key={name} icon="play" pending={start.pending} onClick={() => start.run(name)}>
            {title}
          </Button>
        ))}
      </Row>
    </Panel>
  );
}
