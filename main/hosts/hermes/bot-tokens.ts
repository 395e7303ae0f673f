import { orUndefined } from '../../system/or-undefined.ts';
import type { Environment } from '../../system/paths.ts';
import type { HermesProfile } from './home.ts';
import { readProfileFile } from './profile-files.ts';

/** Where Hermes looks for a messaging platform's token. */
const SETTINGS_FILES = ['.env', 'config.yaml', 'gateway.json'];

/** Says where Hermes has a token of this bot. A line that is commented out counts, since an agent can read it too. */
export function profilesHoldingBot(profiles: HermesProfile[], env: Environment, botId: string): string[] {
  const holdsToken = (text = ''): boolean => new RegExp(`(?<!\\d)${botId}:[\\w-]`).test(text);
  const inFiles = profiles.flatMap((profile) =>
    SETTINGS_FILES.filter((file) => holdsToken(orUndefined(() => readProfileFile(profile, file)))).map(
      (file) => `the ${file} of the profile ${profile.name}`,
    ),
  );
  return [...inFiles, ...(holdsToken(env.TELEGRAM_BOT_TOKEN) ? ['the variable TELEGRAM_BOT_TOKEN'] : [])];
}
