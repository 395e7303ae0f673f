import type { ReactNode } from 'react';
import type { CompanyStatus, CompanyView, DialSetting } from '../../main/protocol/company.ts';
import { visible } from '../../main/protocol/text.ts';
import {
  Button,
  CodeBlock,
  ErrorNotice,
  invoke,
  Loaded,
  navigate,
  Page,
  Panel,
  PolicyChange,
  Row,
  Stack,
  useAction,
  useCommand,
  Warnings,
} from '../ui/index.ts';
import { CompanyRoles } from './CompanyRoles.tsx';
import { Dial } from './Dial.tsx';
import { HandEdits } from './HandEdits.tsx';
import { pitchOf } from './pitch.ts';
import { GALLERY, show, showPlan } from './routes.ts';
import { UnfinishedFounding } from './Steps.tsx';

function DialPreview({ setting, isInForce }: { setting: DialSetting; isInForce: boolean }): ReactNode {
  const query = useCommand('company.preview', { setting });
  const move = useAction(async (reviewed: string) => {
    await invoke('company.mode', { setting, reviewed });
    show();
  });
  const preview = query.data?.preview;
  if (isInForce && !(preview?.ok && preview.diff)) return <HandEdits edits={query.data?.edits ?? []} />;
  return (
    <Loaded query={query}>
      {(change) => (
        <>
          <Row spread>
            <p>
              {isInForce
                ? 'This setting now gives a different policy. Nothing changes until you update.'
                : 'Nothing changes until you confirm.'}
            </p>
            <Row>
              {!isInForce && <Button onClick={() => show()}>Cancel</Button>}
              <Button variant="primary" pending={move.pending} onClick={() => move.run(change.fingerprint)}>
                {isInForce ? 'Update the policy' : `Move to ${setting}`}
              </Button>
            </Row>
          </Row>
          <ErrorNotice error={move.error} />
          <Warnings warnings={change.warnings} />
          <HandEdits edits={change.edits} />
          <PolicyChange preview={change.preview} />
        </>
      )}
    </Loaded>
  );
}

export function FoundedCompany(props: {
  company: CompanyView & { source: string };
  status: CompanyStatus;
  id?: string;
}): ReactNode {
  const { company, status, id } = props;
  const chosen = status.settings.find(({ setting }) => setting === id)?.setting ?? company.setting;
  return (
    <Page
      title={visible(company.name)}
      description={pitchOf(company)}
      actions={
        <>
          <Button onClick={() => showPlan(company.source)}>Change the spec</Button>
          <Button onClick={() => show(GALLERY)}>Found another</Button>
        </>
      }
    >
      <UnfinishedFounding attempt={status.attempt} />
      <Panel title="The dial" description="Each setting is an ordinary policy, which you can read and edit.">
        <Dial settings={status.settings} value={chosen} inForce={company.setting} onChange={show} />
        <DialPreview key={chosen} setting={chosen} isInForce={chosen === company.setting} />
      </Panel>
      <CompanyRoles
        roles={company.roles}
        actions={<Button onClick={() => navigate({ screen: 'roles' })}>Connect apps</Button>}
      />
      <Panel
        title="Put it to work"
        actions={<Button onClick={() => navigate({ screen: 'floor' })}>Watch the Floor</Button>}
      >
        <ol className="company-steps plain-list">
          {company.next.map(({ text, commands }, index) => (
            <li key={text}>
              <span className="company-mark">{index + 1}</span>
              <Stack gap={1}>
                {text}
                <CodeBlock text={commands.join('\n')} />
              </Stack>
            </li>
          ))}
        </ol>
      </Panel>
    </Page>
  );
}
