import type { ReactNode } from 'react';
import { Loaded, Page, useCommand, type ScreenProps } from '../ui/index.ts';
import { FoundedCompany } from './FoundedCompany.tsx';
import { Gallery } from './Gallery.tsx';
import { Plan } from './Plan.tsx';
import { GALLERY, sourceIn } from './routes.ts';
import './company.css';

export function CompanyScreen({ id }: ScreenProps): ReactNode {
  const query = useCommand('company.status', {});
  const status = query.data;
  if (!status) {
    return (
      <Page title="Company">
        <Loaded query={query}>{() => null}</Loaded>
      </Page>
    );
  }
  const source = sourceIn(id);
  if (source) return <Plan key={source} source={source} status={status} />;
  if (!status.company || id === GALLERY) return <Gallery status={status} />;
  return <FoundedCompany company={status.company} status={status} id={id} />;
}
