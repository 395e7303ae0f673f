import { HermesProfiles, type ProfilesOptions } from './profiles.ts';

export const profilesOf = (options: ProfilesOptions) => new HermesProfiles(options).list();
export const coverageOfAll = (options: ProfilesOptions) => new HermesProfiles(options).coverage();
