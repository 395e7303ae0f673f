import { Fragment, useState, type ReactNode } from 'react';
import type { JsonObject } from '../../main/protocol/call.ts';
import { visibleJson } from '../../main/protocol/text.ts';
import { layOutInput, type InputLayout } from '../../main/protocol/wording/call-input.ts';
import { AgentText, Button, CodeBlock, InputView, Row, Section, useShortcuts } from '../ui/index.ts';
import './call-input.css';

const HEADINGS = { body: 'Message', command: 'Command', code: 'Code' };

function LaidOut({ headers, passages, rest }: InputLayout): ReactNode {
  return (
    <>
      <div className="call-text">
        {headers.length > 0 && (
          <dl className="facts message-headers">
            {headers.map(({ key, label, text }) => (
              <Fragment key={key}>
                <dt>
                  <AgentText text={label} />
                </dt>
                <dd>
                  <AgentText text={text} />
                </dd>
              </Fragment>
            ))}
          </dl>
        )}
        {passages.map(({ kind, key, text }, index) => (
          <div key={index} className={`passage passage-${kind}`}>
            {passages.length > 1 && (
              <p className="muted">
                <AgentText text={key} code />
              </p>
            )}
            <AgentText text={text} lines />
          </div>
        ))}
      </div>
      {Object.keys(rest).length > 0 && <InputView input={rest} />}
    </>
  );
}

interface CallInputProps {
  tool: string;
  input: JsonObject;
  /** R switches to the raw input and back. */
  takesKeys?: boolean;
  action?: ReactNode;
}

/** The whole of a call's input, with a message or a command shown as it will be read. */
export function CallInput({ tool, input, takesKeys, action }: CallInputProps): ReactNode {
  const [isRaw, setRaw] = useState(false);
  const layout = layOutInput(tool, input);
  useShortcuts(takesKeys && layout ? { R: () => setRaw(!isRaw) } : {});

  const actions = (
    <Row gap={1}>
      {action}
      {layout && (
        <Button variant="quiet" small onClick={() => setRaw(!isRaw)}>
          {isRaw ? 'Show as text' : 'Show raw input'} {takesKeys && <kbd aria-hidden="true">R</kbd>}
        </Button>
      )}
    </Row>
  );

  return (
    <Section heading={layout ? HEADINGS[layout.passages[0]?.kind ?? 'body'] : 'Input'} action={actions}>
      {!layout && <InputView input={input} />}
      {layout && (isRaw ? <CodeBlock text={visibleJson(input, 2)} /> : <LaidOut {...layout} />)}
    </Section>
  );
}
