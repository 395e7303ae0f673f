import type { ReactNode } from 'react';
import type { CompanyStatus, Offer } from '../../main/protocol/company.ts';
import { plural, visible } from '../../main/protocol/text.ts';
import {
  AgentText,
  Button,
  ConfirmButton,
  invoke,
  Loaded,
  Notice,
  Page,
  Row,
  Stack,
  Tag,
  useCommand,
} from '../ui/index.ts';
import { show, showPlan } from './routes.ts';
import { UnfinishedFounding } from './Steps.tsx';

function OfferCard({ offer }: { offer: Offer }): ReactNode {
  const name = visible(offer.name);
  return (
    <article className="company-offer panel panel-body stack gap-2">
      <h3>
        <AgentText text={offer.name} />
      </h3>
      <p className="muted">
        <AgentText text={offer.pitch} lines />
      </p>
      <Row gap={1}>
        {offer.apps.map((app) => (
          <Tag key={app}>{app}</Tag>
        ))}
      </Row>
      <Row spread>
        <span className="muted small">
          {plural(offer.roles.length, 'role')} · {plural(offer.tasks, 'task')}
          {offer.author && ` · from the profile ${visible(offer.author)}`}
        </span>
        <Row>
          {offer.author && (
            <ConfirmButton
              variant="quiet"
              label="Discard"
              question={`Discard ${name}?`}
              onConfirm={() => invoke('company.discardDraft', { source: offer.source })}
            >
              The draft is deleted. A company that was founded from it is not affected.
            </ConfirmButton>
          )}
          <Button aria-label={`See the plan for ${name}`} onClick={() => showPlan(offer.source)}>
            See the plan
          </Button>
        </Row>
      </Row>
    </article>
  );
}

function Shelf({ title, offers }: { title: string; offers: Offer[] }): ReactNode {
  return (
    <Stack gap={2}>
      <h2 className="eyebrow">{title}</h2>
      <div className="company-gallery">
        {offers.map((offer) => (
          <OfferCard key={offer.source} offer={offer} />
        ))}
      </div>
    </Stack>
  );
}

export function Gallery({ status }: { status: CompanyStatus }): ReactNode {
  const query = useCommand('company.templates', {});

  return (
    <Page
      title="Found a company"
      description="An agent for each role, the apps that each may use, and a board with the first work on it."
      actions={status.company && <Button onClick={() => show()}>Back</Button>}
    >
      <UnfinishedFounding attempt={status.attempt} />

      <Loaded query={query}>
        {({ templates, drafts }) => (
          <>
            {drafts.length > 0 && <Shelf title="Drafts from your agents" offers={drafts} />}
            <Shelf title="Templates" offers={templates} />
            {drafts.length === 0 && (
              <Notice title="Or start from an idea">
                Tell Hermes: “Use the countersign:found-a-company skill for a paid newsletter about birds.”
                Its draft appears here. Only you can start it.
              </Notice>
            )}
          </>
        )}
      </Loaded>
    </Page>
  );
}
