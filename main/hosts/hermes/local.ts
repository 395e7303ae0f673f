// What the command line does to the Hermes on its own machine, which need not be the gate's.
import type { ToolListing } from '../../../engine/tools/tool.ts';
import type { Environment } from '../../system/paths.ts';
import { findProfile, hermesRoot } from './home.ts';
import { installInProfile, refuseToRedirect } from './install.ts';
import { runHermes } from './run.ts';

export function localHermes(env: Environment) {
  return {
    requireProfile: findProfile,
    askForStatus: (profile: string) => runHermes(env, ['countersign', 'status'], profile),
    async install(name: string, badge: string, url: string, fetchTools: () => Promise<ToolListing[]>) {
      const profile = findProfile(hermesRoot(env), name);
      refuseToRedirect(profile, url);
      installInProfile(profile, { badge, app: { url }, tools: await fetchTools() });
    },
  };
}
