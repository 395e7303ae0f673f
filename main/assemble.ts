// Builds the features and hosts on the gate's own parts. None imports another: what one needs of another is handed over here.
import { telegramService } from './clients/telegram/service.ts';
import { activityFeature } from './features/activity/feature.ts';
import { arcadeFeature } from './features/arcade/feature.ts';
import { commandToolsFeature } from './features/command-tools/feature.ts';
import { companyFeature } from './features/company/feature.ts';
import { confinementFeature } from './features/confinement/feature.ts';
import { importFeature } from './features/import/feature.ts';
import { mandatesFeature } from './features/mandates/feature.ts';
import { mcpFeature } from './features/mcp/feature.ts';
import { phoneFeature } from './features/phone/feature.ts';
import { todayFeature } from './features/today/feature.ts';
import { backupFeature } from './gate/backup/feature.ts';
import { cardCommands } from './gate/cards/commands.ts';
import type { Core } from './gate/core.ts';
import { devicesFeature } from './gate/devices/feature.ts';
import type { Feature } from './gate/feature.ts';
import { grantCommands } from './gate/grants/commands.ts';
import { haltCommands } from './gate/halt/commands.ts';
import { Hosts } from './gate/hosts.ts';
import { Machines } from './gate/machines.ts';
import { noticeCommands } from './gate/notices.ts';
import type { StoreOwner } from './gate/open-store.ts';
import { policyCommands } from './gate/policy/commands.ts';
import { lastingAnswerCommands } from './gate/policy/lasting-answers.ts';
import type { Confiner, GateExtensions } from './gate/ports.ts';
import { receiptsFeature } from './gate/receipts/feature.ts';
import { badgeCommands, settingCommands } from './gate/setup-commands.ts';
import { statusCommands } from './gate/status.ts';
import { allTools } from './gate/tools/all-tools.ts';
import { LocalToolkits } from './gate/tools/local-toolkits.ts';
import { claudeCodeHost } from './hosts/claude-code/host.ts';
import { codexHost } from './hosts/codex/host.ts';
import { geminiHost } from './hosts/gemini/host.ts';
import { hermesHost } from './hosts/hermes/host.ts';
import { openCodeHost } from './hosts/opencode/host.ts';
import { realDisk } from './system/disk.ts';
import { bundledPath } from './system/paths.ts';

export function assemble(core: Core, { reopen, connect }: StoreOwner) {
  const hermes = hermesHost(core);
  const claudeCode = claudeCodeHost(core);
  const codex = codexHost(core);
  const gemini = geminiHost(core);
  const openCode = openCodeHost(core);
  const everyHost = [hermes, claudeCode, codex, gemini, openCode];
  const hosts = new Hosts(everyHost.map(({ adapter }) => adapter));

  const toolkits = new LocalToolkits(
    core,
    hosts.adapters.flatMap(({ toolkit }) => toolkit ?? []),
  );
  const arcade = arcadeFeature(core);
  const commandTools = commandToolsFeature(core, toolkits);
  const mcp = mcpFeature(core, toolkits, arcade);
  const sandboxObstacle: Confiner['obstacle'] = (by) => confinement.confiner.obstacle(by);
  const machine = () => extensions.machines.of({ profile: '', remote: false });
  const mandates = mandatesFeature({ ...core, machine, sandboxObstacle }, hermes.jobs, hosts);
  const confinement = confinementFeature({
    ...core,
    verifierPort: arcade.verifierPort,
    mandates: mandates.enforcer,
  });
  const company = companyFeature({
    ...core,
    host: hermes.companies,
    spellings: hosts.adapters,
    moneyWarnings: arcade.moneyWarnings,
    prepareMoneyWarnings: arcade.prepareMoneyWarnings,
  });
  const activity = activityFeature(core, [hermes]);
  const imports = importFeature({ ...core, profileFolders: hermes.profileFolders });
  const backup = backupFeature({ ...core, reopen });
  const receipts = receiptsFeature({ ...core, renewCopies: backup.renewCopies });
  const devices = devicesFeature(core);
  const phone = phoneFeature({
    ...core,
    connect,
    service: telegramService(core.env),
    profilesHolding: hermes.profilesHoldingBot,
  });
  const today = todayFeature({
    ...core,
    jobRecords: hermes.jobRecords,
    modelUsageSince: activity.usageSince,
  });
  const features: Feature[] = [
    ...everyHost,
    mandates,
    confinement,
    company,
    activity,
    imports,
    receipts,
    backup,
    devices,
    phone,
    today,
    commandTools,
    mcp,
    arcade,
  ];

  const extensions: GateExtensions = {
    hosts,
    hooks: {
      'claude-code': claudeCode.answerHook,
      codex: codex.answerHook,
      gemini: gemini.answerHook,
      opencode: openCode.answerHook,
    },
    tools: allTools(
      features.flatMap(({ toolSources = [] }) => toolSources),
      arcade.source,
    ),
    mandates: mandates.enforcer,
    confiner: confinement.confiner,
    machines: new Machines({
      disk: realDisk(core.env),
      dataFolder: core.home,
      appFolder: bundledPath(),
      guards: hosts.adapters.map(({ guard }) => guard),
      governedPrograms: commandTools.governedPrograms,
      endpoint: core.endpoint,
    }),
  };
  // Spread one by one, so that the compiler finds any row of the table that has no handler.
  const commands = {
    ...statusCommands({ ...core, sandboxObstacle }, features),
    ...haltCommands(core),
    ...cardCommands(core),
    ...grantCommands(core),
    ...policyCommands({ ...core, sandboxObstacle }, extensions),
    ...lastingAnswerCommands(core, extensions),
    ...badgeCommands(core.badges, core.policy),
    ...settingCommands(core.settings, core.events),
    ...noticeCommands(core.store, core.events),
    ...devices.commands,
    ...phone.commands,
    ...today.commands,
    ...hermes.commands,
    ...claudeCode.commands,
    ...codex.commands,
    ...gemini.commands,
    ...openCode.commands,
    ...arcade.commands,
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
  return { features, extensions, commands, arcade };
}
