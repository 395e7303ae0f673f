import type { ComponentType } from 'react';
import type { Screen } from '../../main/protocol/events.ts';
import { CardsScreen } from '../cards/CardsScreen.tsx';
import { CatalogScreen } from '../catalog/CatalogScreen.tsx';
import { CompanyScreen } from '../company/CompanyScreen.tsx';
import { DriftScreen } from '../drift/DriftScreen.tsx';
import { FloorScreen } from '../floor/FloorScreen.tsx';
import { GrantsScreen } from '../grants/GrantsScreen.tsx';
import { MandatesScreen } from '../mandates/MandatesScreen.tsx';
import { PolicyScreen } from '../policy/PolicyScreen.tsx';
import { ReceiptsScreen } from '../receipts/ReceiptsScreen.tsx';
import { RolesScreen } from '../roles/RolesScreen.tsx';
import { SetupScreen } from '../setup/SetupScreen.tsx';
import { TodayScreen } from '../today/TodayScreen.tsx';
import { ToolsScreen } from '../tools/ToolsScreen.tsx';
import type { ScreenProps } from '../ui/index.ts';

interface ScreenEntry {
  title: string;
  view: ComponentType<ScreenProps>;
  shortcut?: string;
}

export const SCREENS: Record<Screen, ScreenEntry> = {
  cards: { title: 'Cards', view: CardsScreen, shortcut: 'Mod+1' },
  today: { title: 'Today', view: TodayScreen, shortcut: 'Mod+T' },
  drift: { title: 'Drift', view: DriftScreen, shortcut: 'Mod+2' },
  floor: { title: 'Floor', view: FloorScreen, shortcut: 'Mod+3' },
  receipts: { title: 'Receipts', view: ReceiptsScreen, shortcut: 'Mod+4' },
  policy: { title: 'Policy', view: PolicyScreen, shortcut: 'Mod+5' },
  mandates: { title: 'Mandates', view: MandatesScreen, shortcut: 'Mod+6' },
  grants: { title: 'Grants', view: GrantsScreen, shortcut: 'Mod+7' },
  company: { title: 'Company', view: CompanyScreen, shortcut: 'Mod+8' },
  roles: { title: 'Roles', view: RolesScreen, shortcut: 'Mod+9' },
  catalog: { title: 'Catalog', view: CatalogScreen },
  tools: { title: 'Tools', view: ToolsScreen },
  setup: { title: 'Setup', view: SetupScreen, shortcut: 'Mod+,' },
};

export const GROUPS: { heading?: string; screens: Screen[] }[] = [
  { screens: ['cards', 'today', 'drift', 'floor', 'receipts'] },
  { heading: 'Rules', screens: ['policy', 'mandates', 'grants'] },
  { heading: 'Agents', screens: ['company', 'roles', 'catalog', 'tools', 'setup'] },
];
