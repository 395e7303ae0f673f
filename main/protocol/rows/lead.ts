import { z } from 'zod';
import * as halt from '../halt.ts';
import { command, gives, noInput } from '../declaration.ts';

export const rows = {
  // Stopping
  halt: command('anyone', 'tightens', z.object({ reason: halt.reason }), gives()),
  resume: command('anyone', 'loosens', noInput, gives()),
  'role.pause': command('anyone', 'tightens', z.object({ role: z.string(), reason: halt.reason }), gives()),
  'role.resume': command('anyone', 'loosens', z.object({ role: halt.oneRole }), gives()),
};
