import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { Refusal } from '../../engine/errors.ts';
import { dataFolder, type Environment } from '../system/paths.ts';
import type { Service } from './service.ts';

export interface FirstSetup {
  policy: string;
  /** Where the path of the policy's catalog file starts. */
  policyFolder?: string;
  profiles: string[];
}

/** Sets up an empty data folder: the one way to a policy and badges without a card. Gives each profile's token. */
export async function setUpEmptyFolder(
  env: Environment,
  { policy, policyFolder, profiles }: FirstSetup,
  openService: (options: { env: Environment }) => Promise<Service>,
): Promise<Record<string, string>> {
  const home = dataFolder(env);
  const notEmpty = new Refusal('not_empty', `${home} is not empty. init sets up an empty data folder only.`);
  if (existsSync(home) && readdirSync(home).length > 0) throw notEmpty;
  const service = await openService({ env });
  const { core } = service;
  try {
    // Another init may have passed the check above at the same moment.
    if (core.policy.text !== undefined) throw notEmpty;
    core.policy.accept(policy, { reason: 'Set up with init.', folder: policyFolder });
    core.settings.set({ setup_done: true, start_at_login: false });
    const tokens = [...new Set(profiles)].map((profile) => [profile, core.badges.issue(profile)] as const);
    await service.close();
    return Object.fromEntries(tokens);
  } catch (error) {
    await service.close();
    // Left empty, so that a corrected init can run.
    if (error !== notEmpty)
      for (const name of readdirSync(home)) rmSync(join(home, name), { recursive: true });
    throw error;
  }
}
