import { z } from 'zod';
import * as arcade from '../arcade.ts';
import type { JsonObject } from '../call.ts';
import * as catalog from '../catalog.ts';
import { command, gives, noInput } from '../declaration.ts';
import * as policy from '../policy.ts';

export const rows = {
  // The policy in force
  'policy.show': command('no-agents', 'reads', noInput, gives<policy.PolicyView>()),
  'policy.starter': command('anyone', 'reads', policy.starterOptions, gives<{ text: string }>()),
  'policy.check': command('founder', 'reads', policy.draft, gives<policy.PolicyCheck>()),
  'policy.preview': command('founder', 'reads', policy.draft, gives<policy.PolicyPreview>()),
  'policy.save': command('founder', 'loosens', policy.draft, gives()),
  'policy.acceptEdit': command('anyone', 'loosens', z.object({ hash: z.string() }), gives()),
  'policy.discardEdit': command('founder', 'changes', noInput, gives()),

  // Policy files
  'policy.checkFile': command('no-agents', 'computes', policy.source, gives<policy.FileCheck>()),
  'policy.decide': command('no-agents', 'computes', policy.questionForSource, gives<policy.Answer>()),
  'policy.schema': command('no-agents', 'computes', noInput, gives<JsonObject>()),

  // Arcade's account
  'arcade.status': command('anyone', 'reads', noInput.strict(), gives<arcade.ArcadeStatus>()),
  'arcade.setKey': command('founder', 'loosens', arcade.newKey, gives()),
  'arcade.checkKey': command('no-agents', 'reads', noInput.strict(), gives<{ accepted: boolean }>()),
  'arcade.removeKey': command('founder', 'tightens', noInput.strict(), gives()),
  'arcade.configure': command('no-agents', 'loosens', arcade.changedSettings, gives()),

  // Sign-ins. Listing them stores the definitions that it fetches. A link permits nothing until a person consents.
  'arcade.connections': command('no-agents', 'changes', noInput.strict(), gives<arcade.Grid>()),
  'arcade.showApp': command('founder', 'changes', arcade.appOfRole.pick({ toolkit: true }), gives()),
  'arcade.connect': command('anyone', 'changes', arcade.appOfRole.partial(), gives<arcade.SignIn[]>()),
  'arcade.disconnect': command('no-agents', 'tightens', arcade.appOfRole, gives<arcade.Removed>()),
  'arcade.disconnectProvider': command('founder', 'tightens', arcade.connection, gives<arcade.Removed>()),

  // Arcade's catalog. A sync gives a verb to new tools, and holds every looser verb for `catalog.accept`.
  'catalog.status': command('no-agents', 'reads', noInput.strict(), gives<catalog.CatalogStatus>()),
  'catalog.list': command('no-agents', 'reads', catalog.search, gives<catalog.CatalogPage>()),
  'catalog.tool': command('anyone', 'reads', catalog.byName, gives<catalog.ToolRecord | null>()),
  'catalog.classify': command('no-agents', 'computes', catalog.tool, gives<catalog.ToolVerb>()),
  'catalog.sync': command('no-agents', 'changes', noInput.strict(), gives<catalog.CatalogUpdate>()),
  'catalog.accept': command('no-agents', 'loosens', catalog.heldVerbs, gives<catalog.CatalogUpdate>()),
  'catalog.previewImport': command('no-agents', 'reads', catalog.file, gives<catalog.ImportPreview>()),
  'catalog.import': command('no-agents', 'loosens', catalog.file, gives<catalog.CatalogUpdate>()),
};
