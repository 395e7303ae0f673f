// Which Hermes processes run each profile's agents, and whether they have said that they loaded the plugin.
//
// The plugin says so in a file (plugin/load_report.py), so the answer does not depend on the app having run then.
import fs from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import type { HermesProcess } from '../../protocol/hermes.ts';
import { runningGateways, type Gateway } from './gateways.ts';
import type { HermesProfile } from './home.ts';
import { pluginFolder } from './plugin-files.ts';
import { isIdInUse, isRunning, listPythonProcesses, processRecord, type PythonProcess } from './processes.ts';
import { readProfileRecord } from './profile-files.ts';

const REPORTS = 'countersign/loaded';

const loadReport = processRecord.extend({
  profile: z.string(),
  /** When the copy that it loaded was written, in nanoseconds. */
  plugin_written: z.string(),
  /** Hermes 0.19 loads one profile's plugins, for every profile that the process serves. */
  for_all_profiles: z.boolean(),
});
type LoadReport = z.output<typeof loadReport> & { plugin: HermesProcess['plugin'] };

const statOf = (path: string): fs.BigIntStats | undefined =>
  fs.existsSync(path) ? fs.statSync(path, { bigint: true }) : undefined;
const entryPoint = (profile: HermesProfile): string => join(pluginFolder(profile), '__init__.py');

/** The reports of processes that still run. Those of processes that were killed are removed. */
async function liveReports(profile: HermesProfile): Promise<LoadReport[]> {
  const folder = join(profile.home, REPORTS);
  if (!fs.existsSync(folder) || !fs.lstatSync(folder).isDirectory()) return [];
  const written = String(statOf(entryPoint(profile))?.mtimeNs);
  const reports: LoadReport[] = [];
  for (const name of await fs.promises.readdir(folder).catch(() => [])) {
    const report = readProfileRecord(profile, join(REPORTS, name), loadReport);
    if (!report) continue;
    if (!isIdInUse(report.pid)) await fs.promises.rm(join(folder, name)).catch(() => undefined);
    // The name is compared because cloning a profile copies its reports.
    else if (report.profile === profile.name && (await isRunning(report)))
      reports.push({ ...report, plugin: report.plugin_written === written ? 'current' : 'earlier' });
  }
  return reports;
}

/** Finds chats that were started before the install. A chat records no process id, but keeps the history file open. */
function openSinceBeforeInstall(profile: HermesProfile, candidates: PythonProcess[]): number[] {
  const history = join(profile.home, 'state.db');
  if (candidates.length === 0 || !fs.existsSync(history)) return [];
  const path = fs.realpathSync(history);
  const installedAt = Math.max(
    ...[entryPoint(profile), join(profile.home, 'countersign/install.json')].map((file) =>
      Number(statOf(file)?.mtimeMs ?? 0),
    ),
  );
  return candidates
    .filter(({ startedAt, openFiles }) => startedAt < installedAt && openFiles.includes(path))
    .map(({ pid }) => pid);
}

/** By the profile's name. Give it every profile, since one profile's gateway can serve the others. */
export async function findHermesProcesses(profiles: HermesProfile[]): Promise<Map<string, HermesProcess[]>> {
  const gateways = await runningGateways(profiles);
  const reports: LoadReport[] = [];
  for (const profile of profiles) reports.push(...(await liveReports(profile)));
  const isGateway = (pid: number): boolean => gateways.some((gateway) => gateway.pid === pid);
  const unknown = (await listPythonProcesses()).filter(
    ({ pid }) => !isGateway(pid) && !reports.some((report) => report.pid === pid),
  );

  function asGateway({ pid, owner }: Gateway, name: string): HermesProcess {
    const report = reports.find(
      (each) => each.pid === pid && (each.profile === name || each.for_all_profiles),
    );
    return { pid, gatewayOf: owner.name, plugin: report?.plugin ?? 'unreported' };
  }
  const processesOf = (profile: HermesProfile): HermesProcess[] => [
    ...gateways
      .filter(({ serves }) => serves.includes(profile.name))
      .map((each) => asGateway(each, profile.name)),
    ...reports
      .filter((report) => report.profile === profile.name && !isGateway(report.pid))
      .map(({ pid, plugin }) => ({ pid, plugin })),
    ...openSinceBeforeInstall(profile, unknown).map((pid) => ({ pid, plugin: 'unreported' as const })),
  ];
  return new Map(profiles.map((profile) => [profile.name, processesOf(profile)]));
}
