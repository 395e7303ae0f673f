import type { GateExtensions } from './gate/ports.ts';
import { Machines } from './gate/machines.ts';
import { arcadeFeature } from './features/arcade/feature.ts';
import { backupFeature } from './gate/backup/feature.ts';
import type { Reopen } from './gate/backup/restore.ts';
import { companyFeature } from './features/company/feature.ts';
import { realDisk } from './system/disk.ts';
import { activityFeature } from './features/activity/feature.ts';
import { claudeCodeHost } from './hosts/claude-code/host.ts';
import { CLAUDE_TOOLKIT } from './hosts/claude-code/translate.ts';
import { Hosts } from './gate/hosts.ts';
import { hermesJobs } from './hosts/hermes/jobs.ts';
import { hermesHost } from './hosts/hermes/host.ts';
import { mandatesFeature } from './features/mandates/feature.ts';
import { importFeature } from './features/import/feature.ts';
import { receiptsFeature } from './gate/receipts/feature.ts';
import { commandToolsFeature } from './features/command-tools/feature.ts';
import { mcpFeature } from './features/mcp/feature.ts';
import { allTools } from './gate/tools/all-tools.ts';
import { LocalToolkits } from './gate/tools/local-toolkits.ts';
import { cardCommands } from './gate/cards/commands.ts';
import { grantCommands } from './gate/grants/commands.ts';
import { haltCommands } from './gate/halt/commands.ts';
import { policyCommands } from './gate/policy/commands.ts';
import { badgeCommands, settingCommands } from './gate/setup-commands.ts';
import { statusCommands } from './gate/status.ts';
import type { Core } from './gate/core.ts';
import type { Feature } from './gate/feature.ts';
import { noticeCommands } from './gate/notices.ts';
import { bundledPath } from './system/paths.ts';

/** The table of commands, and what the features add to the gate. */
export function assemble(core: Core, reopen: Reopen) {
  const hermes = hermesHost(core);
  const arcade = arcadeFeature(core);
  const claudeCode = claudeCodeHost(core);
  const toolkits = new LocalToolkits(core, [CLAUDE_TOOLKIT]);
  const commandTools = commandToolsFeature(core, toolkits);
  const mcp = mcpFeature(core, toolkits, arcade);
  const hosts = new Hosts([hermes.adapter, claudeCode.adapter]);
  const mandates = mandatesFeature(
    core,
    { ...hermesJobs(core.env), coverageGaps: hermes.coverageGaps },
    hosts.actionOf,
  );
  const company = companyFeature({
    ...core,
    host: hermes.companies,
    spellings: hosts.adapters,
    moneyWarnings: arcade.moneyWarnings,
  });
  const activity = activityFeature(core, [hermes]);
  const backup = backupFeature({ ...core, reopen });
  const receipts = receiptsFeature({ ...core, renewCopies: backup.renewCopies });
  const imports = importFeature({ ...core, profileFolders: hermes.profileFolders });
  const others: Feature[] = [
    hermes,
    claudeCode,
    mandates,
    company,
    activity,
    receipts,
    backup,
    commandTools,
    mcp,
  ];
  const features: Feature[] = [...others, arcade];
  const owners = others.flatMap((feature) => feature.toolSources ?? []);

  const extensions: GateExtensions = {
    tools: allTools(owners, arcade.source),
    hosts,
    mandates: mandates.enforcer,
    machines: new Machines({
      disk: realDisk(core.env),
      dataFolder: core.home,
      appFolder: bundledPath(),
      guards: hosts.adapters.map(({ guard }) => guard),
      governedPrograms: commandTools.governedPrograms,
      endpoint: core.endpoint,
    }),
  };
  const commands = {
    ...statusCommands(core, features),
    ...haltCommands(core),
    ...cardCommands(core),
    ...grantCommands(core),
    ...policyCommands(core),
    ...badgeCommands(core.badges, core.policy),
    ...settingCommands(core.settings, core.events),
    ...noticeCommands(core.store, core.events),
    ...hermes.commands,
    ...arcade.commands,
    ...claudeCode.commands,
    ...toolkits.commands,
    ...commandTools.commands,
    ...mcp.commands,
    ...mandates.commands,
    ...company.commands,
    ...activity.commands,
    ...receipts.commands,
    ...imports.commands,
    ...backup.commands,
  };
  return { features, extensions, commands };
}
