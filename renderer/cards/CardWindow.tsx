import type { ReactNode } from 'react';
import { CardsScreen } from './CardsScreen.tsx';

export function CardWindow(): ReactNode {
  return <CardsScreen />;
}
