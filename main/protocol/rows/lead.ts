import { z } from 'zod';
import * as halt from '../halt.ts';
import * as setup from '../setup.ts';
import type * as status from '../status.ts';
import { command, gives, noInput } from '../declaration.ts';

export const rows = {
  // The gate's state
  status: command('anyone', 'reads', noInput, gives<status.Status>()),
  /** What is not covered. It is apart from `status` because it reads other programs' files. */
  'status.gaps': command('anyone', 'reads', noInput, gives<string[]>()),
  'notices.list': command('no-agents', 'reads', noInput, gives<status.Notice[]>()),
  'notices.dismiss': command('no-agents', 'changes', z.object({ id: z.string() }), gives()),
  'settings.get': command('no-agents', 'reads', noInput, gives<setup.SettingValues>()),
  'settings.set': command('anyone', 'loosens', setup.settingsSchema.partial(), gives()),

  // Badges
  'badges.list': command('no-agents', 'reads', noInput, gives<setup.ListedBadge[]>()),
  'badges.issue': command('anyone', 'loosens', setup.newBadge, gives<{ profile: string; token: string }>()),
  'badges.setRemote': command('founder', 'loosens', setup.newBadge.required(), gives()),
  'badges.revoke': command('no-agents', 'tightens', z.object({ profile: setup.profileName }), gives()),

  // Stopping
  halt: command('anyone', 'tightens', z.object({ reason: halt.reason }), gives()),
  resume: command('anyone', 'loosens', noInput, gives()),
  'role.pause': command('anyone', 'tightens', z.object({ role: z.string(), reason: halt.reason }), gives()),
  'role.resume': command('anyone', 'loosens', z.object({ role: halt.oneRole }), gives()),
};
