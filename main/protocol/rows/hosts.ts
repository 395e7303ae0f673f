import * as claude from '../claude-code.ts';
import * as company from '../company.ts';
import * as hermes from '../hermes.ts';
import { command, gives, noInput } from '../declaration.ts';

export const rows = {
  // Hermes
  'hermes.status': command('anyone', 'reads', noInput, gives<hermes.HermesStatus>()),
  'hermes.install': command('no-agents', 'loosens', hermes.choice, gives<hermes.Outcome>()),
  'hermes.installWithBadges': command('no-agents', 'changes', hermes.givenBadges, gives<hermes.Outcome>()),
  'hermes.restart': command('no-agents', 'changes', hermes.choice, gives<hermes.Outcome & { ok: boolean }>()),
  'hermes.uninstall': command('anyone', 'loosens', hermes.choice, gives<hermes.Outcome>()),

  // Claude Code
  'claudeCode.status': command('no-agents', 'reads', noInput.strict(), gives<claude.ClaudeCodeStatus>()),
  'claudeCode.loaded': command('anyone', 'changes', claude.session, gives<null>()),
  'claudeCode.install': command('anyone', 'loosens', claude.installation, gives<claude.SettingsChange>()),
  'claudeCode.uninstall': command('anyone', 'loosens', noInput.strict(), gives<claude.SettingsChange>()),

  // Companies
  'company.status': command('anyone', 'reads', noInput, gives<company.CompanyStatus>()),
  'company.templates': command('anyone', 'reads', noInput, gives<company.Offers>()),
  'company.spec': command('no-agents', 'reads', company.bySource, gives<{ text: string }>()),
  'company.check': command('no-agents', 'computes', company.specFile, gives()),
  'company.policy': command('no-agents', 'computes', company.generation, gives<company.GeneratedPolicy>()),
  'company.plan': command('no-agents', 'reads', company.founding, gives<company.PlanOrProblem>()),
  'company.found': command('anyone', 'loosens', company.founding, gives<company.CompanyView>()),
  'company.preview': command('no-agents', 'reads', company.bySetting, gives<company.Review>()),
  'company.mode': command('anyone', 'loosens', company.dialMove, gives<company.DialMoved>()),
  'company.discardDraft': command('no-agents', 'changes', company.bySource, gives()),
  'company.dismissAttempt': command('founder', 'changes', noInput, gives()),
};
