// Every command: who may call it, what it does, its input and its output. declaration.ts explains the columns.
import { z } from 'zod';
import * as arcade from './arcade.ts';
import * as backup from './backup.ts';
import type { JsonObject } from './call.ts';
import * as card from './card.ts';
import * as catalog from './catalog.ts';
import * as company from './company.ts';
import type { SandboxObstacles } from './confinement.ts';
import { command, gives, noInput, type Declaration } from './declaration.ts';
import * as devices from './devices.ts';
import * as floor from './floor.ts';
import * as grant from './grant.ts';
import * as halt from './halt.ts';
import * as hermes from './hermes.ts';
import * as host from './hosts.ts';
import * as imports from './import.ts';
import * as mandates from './mandates.ts';
import * as mcp from './mcp.ts';
import * as phone from './phone.ts';
import * as policy from './policy.ts';
import * as input from './receipt-filter.ts';
import type * as receipt from './receipt.ts';
import * as safeguards from './safeguards.ts';
import type { SecretStore } from './secrets.ts';
import * as setup from './setup.ts';
import type * as status from './status.ts';
import * as today from './today.ts';
import * as tools from './tools.ts';
import type { RunName } from './wording/run-name.ts';

export const COMMANDS = {
  // The gate's state
  status: command('anyone', 'reads', noInput, gives<status.Status>()),
  /** What is not covered. It is apart from `status` because it reads other programs' files. */
  'status.gaps': command('anyone', 'reads', noInput, gives<string[]>()),
  'status.sandbox': command('founder', 'reads', noInput, gives<SandboxObstacles>()),
  'secrets.store': command('no-agents', 'reads', noInput, gives<{ store?: SecretStore }>()),
  'notices.list': command('no-agents', 'reads', noInput, gives<status.Notice[]>()),
  'notices.dismiss': command('no-agents', 'changes', z.object({ id: z.string() }), gives()),
  'settings.get': command('no-agents', 'reads', noInput, gives<setup.SettingValues>()),
  'settings.set': command('anyone', 'loosens', setup.settingsSchema.partial(), gives()),

  // Badges
  'badges.list': command('no-agents', 'reads', noInput, gives<setup.ListedBadge[]>()),
  'badges.issue': command('anyone', 'loosens', setup.newBadge, gives<{ profile: string; token: string }>()),
  'badges.setRemote': command('founder', 'loosens', setup.newBadge.required(), gives()),
  'badges.revoke': command('no-agents', 'tightens', z.object({ profile: setup.profileName }), gives()),

  // Paired devices
  'devices.list': command('no-agents', 'reads', noInput, gives<devices.DeviceListing>()),
  'devices.pair': command('no-agents', 'loosens', devices.pairing, gives<devices.Invitation>()),
  'devices.revoke': command('no-agents', 'tightens', devices.oneDevice, gives()),

  // The phone. An offer checks a bot's token and holds it in memory, for `phone.connect`.
  'phone.status': command('no-agents', 'reads', noInput, gives<phone.PhoneStatus>()),
  'phone.offer': command('no-agents', 'changes', phone.botToken, gives<{ offer: string; bot: string }>()),
  'phone.connect': command('no-agents', 'loosens', phone.offeredBot, gives<devices.Invitation>()),
  'phone.disconnect': command('no-agents', 'tightens', noInput, gives()),
  'phone.configure': command('no-agents', 'changes', phone.settings.partial(), gives()),
  /** A desktop says that the founder is at it, so that cards need not go to the phone yet. */
  'phone.atDesk': command('founder', 'changes', noInput, gives()),

  // Today
  'today.summary': command('no-agents', 'refreshes', today.span, gives<today.Today>()),
  /** When the first thing was missed that the founder has not marked as seen. */
  'today.missed': command('no-agents', 'reads', noInput, gives<{ since?: number }>()),
  'today.markSeen': command('founder', 'changes', z.object({ until: z.number() }), gives()),

  // Stopping
  halt: command('anyone', 'tightens', z.object({ reason: halt.reason }), gives()),
  resume: command('anyone', 'loosens', noInput, gives()),
  'role.pause': command('anyone', 'tightens', z.object({ role: z.string(), reason: halt.reason }), gives()),
  'role.resume': command('anyone', 'loosens', z.object({ role: halt.oneRole }), gives()),

  // Cards
  'cards.list': command('founder', 'reads', noInput, gives<card.Card[]>()),
  'cards.answer': command('founder', 'loosens', card.answer, gives()),
  'cards.reveal': command('founder', 'reads', card.byId, gives<JsonObject>()),
  'cards.diff': command('founder', 'reads', card.diffRequest, gives<{ diff?: string }>()),
  'cards.note': command('founder', 'reads', card.byId, gives<string>()),
  'cards.keepNote': command('founder', 'changes', card.byId.extend({ note: card.note }), gives()),
  'cards.unsentNotes': command('founder', 'reads', noInput, gives<card.UnsentNote[]>()),
  'cards.dismissNote': command('founder', 'changes', card.byId, gives()),
  'cards.missed': command('founder', 'reads', noInput, gives<card.MissedCard[]>()),
  'cards.dismissMissed': command('founder', 'changes', card.byId.partial(), gives()),

  // A card's "always allow this here" and "never"
  'cards.lastingAnswers': command('founder', 'reads', card.byId, gives<safeguards.LastingAnswers>()),
  'cards.previewLasting': command(
    'founder',
    'reads',
    safeguards.lastingChoice,
    gives<policy.PolicyPreview>(),
  ),
  'cards.answerLasting': command('founder', 'loosens', safeguards.lastingAnswer, gives()),

  // Standing grants
  'grants.list': command('no-agents', 'reads', noInput, gives<grant.StandingGrant[]>()),
  'grants.preview': command('founder', 'reads', grant.fromCard, gives<grant.GrantPreview>()),
  'grants.approve': command('founder', 'loosens', grant.fromCard, gives<grant.StandingGrant>()),
  'grants.approveNext': command(
    'founder',
    'loosens',
    z.object({ receipt_id: z.string() }),
    gives<grant.StandingGrant>(),
  ),
  'grants.revoke': command('anyone', 'tightens', z.object({ id: z.string() }), gives()),

  // The policy in force
  'policy.show': command('no-agents', 'reads', noInput, gives<policy.PolicyView>()),
  'policy.starter': command('anyone', 'reads', policy.starterOptions, gives<{ text: string }>()),
  'policy.check': command('founder', 'reads', policy.draft, gives<policy.PolicyCheck>()),
  'policy.preview': command('founder', 'reads', policy.draft, gives<policy.PolicyPreview>()),
  'policy.save': command('founder', 'loosens', policy.draftToSave, gives()),
  'policy.acceptEdit': command('anyone', 'loosens', z.object({ hash: z.string() }), gives()),
  'policy.discardEdit': command('founder', 'changes', noInput, gives()),
  'policy.explain': command('no-agents', 'reads', safeguards.callToExplain, gives<safeguards.Explanation>()),

  // Safeguards and effect rules. An edit only gives a text, for `policy.preview` and `policy.save`.
  'safeguards.show': command(
    'no-agents',
    'reads',
    safeguards.optionalDraft,
    gives<safeguards.SafeguardsView>(),
  ),
  'safeguards.edit': command('founder', 'reads', safeguards.edit, gives<safeguards.EditedPolicy>()),
  'safeguards.upgrade': command(
    'no-agents',
    'loosens',
    safeguards.upgradeOptions,
    gives<safeguards.Upgraded>(),
  ),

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
  /** Answers a browser on a paired computer, as the verifier would on this one. */
  'arcade.verify': command('founder', 'changes', arcade.browserRequest, gives<arcade.BrowserReply>()),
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

  // Receipts
  'receipts.list': command('anyone', 'reads', input.pageRequest, gives<receipt.ReceiptPage>()),
  'receipts.get': command('no-agents', 'reads', input.oneReceipt, gives<receipt.ReceiptHistory>()),
  'receipts.inDoubt': command('no-agents', 'reads', noInput, gives<receipt.Receipt[]>()),
  'receipts.resolve': command('anyone', 'loosens', input.resolution, gives<receipt.Receipt>()),
  'receipts.verify': command('anyone', 'reads', noInput, gives<receipt.Verification>()),
  'receipts.erase': command('anyone', 'loosens', input.erasureRequest, gives<receipt.Erasure>()),

  // Backups
  'backup.list': command('no-agents', 'reads', noInput, gives<backup.BackupListing>()),
  'backup.prepare': command('no-agents', 'changes', noInput, gives<backup.BackupSummary & { id: string }>()),
  'backup.download': command('no-agents', 'changes', backup.downloadRequest, gives<{ base64: string }>()),
  'backup.upload': command('no-agents', 'changes', backup.uploadChunk, gives<{ path: string }>()),
  'backup.review': command('no-agents', 'reads', backup.source, gives<backup.RestoreReview>()),
  'backup.restore': command('no-agents', 'loosens', backup.reviewedSource, gives<backup.Restored>()),

  // Importing from Arcade for Hermes
  'import.find': command('founder', 'reads', noInput, gives<imports.Leftovers>()),
  'import.receipts': command('founder', 'changes', imports.leftover, gives<imports.ReceiptImport>()),
  'import.previewPolicy': command('founder', 'reads', imports.leftover, gives<imports.FoundPolicy>()),
  'import.policy': command('founder', 'loosens', imports.previewedPolicy, gives()),
  'import.halt': command('founder', 'tightens', z.object({ reason: z.string() }), gives()),

  // Jobs
  'mandate.list': command('anyone', 'refreshes', mandates.nothing, gives<mandates.JobSummary[]>()),
  /** The jobs whose shell commands are confined, or denied because they cannot be. */
  'mandate.confinement': command('anyone', 'reads', mandates.nothing, gives<mandates.ConfinedJob[]>()),
  'mandate.overflow': command('anyone', 'reads', mandates.nothing, gives<string[]>()),
  'mandate.status': command('anyone', 'refreshes', mandates.oneJob, gives<mandates.JobDetail>()),
  'mandate.doctor': command('anyone', 'refreshes', mandates.nothing, gives<mandates.HealthCheck[]>()),
  'mandate.watch': command('anyone', 'loosens', mandates.oneJob, gives<mandates.JobSummary>()),
  'mandate.enforce': command('anyone', 'loosens', mandates.oneJob, gives<mandates.JobSummary>()),
  'mandate.observe': command('anyone', 'loosens', mandates.oneJob, gives<mandates.JobSummary>()),
  'mandate.forget': command('anyone', 'loosens', mandates.oneJob, gives<{ name: string }>()),
  'mandate.pinPrompt': command('founder', 'changes', mandates.seenText, gives<null>()),
  'mandate.scope': command('anyone', 'loosens', mandates.jobForChat, gives<mandates.JobSummary>()),
  'mandate.unscope': command('anyone', 'loosens', mandates.chat, gives<mandates.JobSummary>()),
  'mandate.settings': command('anyone', 'reads', mandates.nothing, gives<mandates.MandateSettings>()),
  'mandate.configure': command(
    'anyone',
    'loosens',
    mandates.settings.partial(),
    gives<mandates.MandateSettings>(),
  ),

  // Mandates
  'mandate.propose': command('anyone', 'loosens', mandates.proposal, gives<mandates.ProposedJob>()),
  'mandate.edit': command('founder', 'changes', mandates.edit, gives<mandates.JobSummary>()),
  'mandate.discard': command('no-agents', 'changes', mandates.oneJob, gives<mandates.JobSummary>()),
  'mandate.approve': command('anyone', 'loosens', mandates.approval, gives<mandates.JobSummary>()),
  'mandate.previewApproval': command(
    'anyone',
    'refreshes',
    mandates.approval,
    gives<mandates.ApprovalPreview>(),
  ),
  'mandate.previewTerms': command(
    'anyone',
    'refreshes',
    mandates.termsChoice,
    gives<mandates.TermsPreview>(),
  ),
  /** Changes the approved mandate's confinement or named ships, and nothing else. */
  'mandate.amend': command('anyone', 'loosens', mandates.amendment, gives<mandates.JobSummary>()),
  'mandate.previewAmendment': command(
    'anyone',
    'refreshes',
    mandates.amendment,
    gives<mandates.ApprovalPreview>(),
  ),
  'mandate.undo': command('anyone', 'loosens', mandates.oneJob, gives<mandates.JobSummary>()),
  'mandate.export': command('anyone', 'refreshes', mandates.oneJob, gives<mandates.MandateVersion>()),
  'mandate.import': command('no-agents', 'changes', mandates.fileImport, gives<mandates.ImportedJob>()),
  'mandate.found': command('no-agents', 'reads', mandates.nothing, gives<mandates.FoundMandate[]>()),
  'mandate.importFound': command('no-agents', 'changes', mandates.foundImport, gives<mandates.ImportedJob>()),
  'mandate.learn': command('no-agents', 'computes', mandates.recordedRuns, gives<mandates.LearnedFile>()),
  'mandate.check': command('no-agents', 'computes', mandates.callToCheck, gives<mandates.CheckedCall>()),

  // Drift
  'mandate.drift': command('anyone', 'refreshes', mandates.anyJob, gives<mandates.DriftView[]>()),
  'mandate.unread': command('anyone', 'reads', mandates.nothing, gives<number>()),
  'mandate.markRead': command('founder', 'changes', z.strictObject({ ids: z.array(z.int()) }), gives<null>()),
  'mandate.dismiss': command('anyone', 'loosens', mandates.someDrift, gives<null>()),
  'mandate.previewWiden': command(
    'anyone',
    'refreshes',
    mandates.widening,
    gives<mandates.WideningPreview>(),
  ),
  'mandate.widen': command('anyone', 'loosens', mandates.widening, gives<mandates.JobSummary>()),

  // Hermes
  'hermes.status': command('anyone', 'reads', noInput, gives<hermes.HermesStatus>()),
  'hermes.install': command('no-agents', 'loosens', hermes.choice, gives<hermes.PluginOutcome>()),
  'hermes.installWithBadges': command(
    'no-agents',
    'changes',
    hermes.givenBadges,
    gives<hermes.PluginOutcome>(),
  ),
  'hermes.restart': command(
    'no-agents',
    'changes',
    hermes.choice,
    gives<hermes.PluginOutcome & { ok: boolean }>(),
  ),
  'hermes.uninstall': command('anyone', 'loosens', hermes.choice, gives<hermes.PluginOutcome>()),

  // Hosts that have a hook
  'claudeCode.status': host.status,
  'claudeCode.install': host.install,
  'claudeCode.uninstall': host.uninstall,
  'codex.status': host.status,
  'codex.install': host.install,
  'codex.uninstall': host.uninstall,
  'gemini.status': host.status,
  'gemini.install': host.install,
  'gemini.uninstall': host.uninstall,
  'opencode.status': host.status,
  'opencode.install': host.install,
  'opencode.uninstall': host.uninstall,

  // Companies
  'company.status': command('anyone', 'reads', noInput, gives<company.CompanyStatus>()),
  'company.templates': command('anyone', 'reads', noInput, gives<company.Offers>()),
  'company.spec': command('no-agents', 'reads', company.bySource, gives<{ text: string }>()),
  'company.check': command('no-agents', 'computes', company.specFile, gives()),
  'company.policy': command('no-agents', 'computes', company.generation, gives<company.GeneratedPolicy>()),
  'company.plan': command('no-agents', 'reads', company.founding, gives<company.PlanOrProblem>()),
  'company.found': command('anyone', 'loosens', company.founding, gives<company.CompanyView>()),
  'company.preview': command('no-agents', 'reads', company.bySetting, gives<company.CompanyReview>()),
  'company.mode': command('anyone', 'loosens', company.dialMove, gives<company.DialMoved>()),
  'company.discardDraft': command('no-agents', 'changes', company.bySource, gives()),
  'company.dismissAttempt': command('founder', 'changes', noInput, gives()),

  // Command tools
  'tools.list': command('no-agents', 'reads', noInput.strict(), gives<tools.DefinitionListing>()),
  'tools.check': command('no-agents', 'computes', z.object({ text: z.string() }), gives<tools.CheckedFile>()),
  'tools.preview': command('no-agents', 'reads', tools.definition, gives<tools.ToolkitPreview>()),
  'tools.accept': command('anyone', 'loosens', tools.reviewedDefinition, gives<tools.ToolkitView>()),
  'tools.discardEdit': command('no-agents', 'changes', tools.byToolkit, gives<null>()),
  'tools.discardFile': command('no-agents', 'changes', tools.offeredFile, gives<{ keptAs: string }>()),
  'tools.remove': command('anyone', 'loosens', tools.byToolkit, gives<null>()),
  'tools.toolkits': command('anyone', 'reads', noInput.strict(), gives<string[]>()),
  'tools.byRole': command('no-agents', 'reads', noInput.strict(), gives<tools.ToolkitRoles[]>()),
  'jw3.status': command('anyone', 'changes', noInput.strict(), gives<tools.Jw3Status>()),

  // MCP
  'mcp.list': command('no-agents', 'reads', noInput.strict(), gives<mcp.McpListing>()),
  'mcp.add': command('anyone', 'loosens', mcp.newServer, gives<mcp.ServerView>()),
  'mcp.cancelAdd': command('founder', 'tightens', z.strictObject({ attempt: z.string() }), gives<null>()),
  'mcp.remove': command('no-agents', 'changes', mcp.byName, gives<null>()),
  'mcp.refresh': command('no-agents', 'changes', mcp.byName, gives<mcp.ServerView>()),
  'mcp.accept': command('anyone', 'loosens', mcp.reviewedTool, gives<null>()),
  'mcp.setVerb': command('anyone', 'loosens', mcp.chosenVerb, gives<mcp.ServerToolView>()),
  'mcp.tools': command('anyone', 'changes', noInput.strict(), gives<mcp.McpToolDefinition[]>()),
  'mcp.revision': command('anyone', 'reads', mcp.knownRevision, gives<string>()),

  // The Floor and model cost
  'floor.feed': command('no-agents', 'reads', floor.cursor, gives<floor.FeedUpdate & { running: boolean }>()),
  'floor.workOrders': command('no-agents', 'reads', noInput, gives<floor.NamedWorkOrder[]>()),
  'floor.replay': command('no-agents', 'reads', floor.replayed, gives<floor.WorkOrderReplay>()),
  'workOrders.name': command('no-agents', 'reads', floor.byWorkOrder, gives<RunName | undefined>()),
  'cost.summary': command('anyone', 'reads', floor.costQuestion, gives<floor.CostSummary>()),
};

export function declarationOf(name: string): Declaration | undefined {
  return Object.hasOwn(COMMANDS, name) ? COMMANDS[name as keyof typeof COMMANDS] : undefined;
}
