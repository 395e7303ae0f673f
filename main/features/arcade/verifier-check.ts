import { Refusal } from '../../../engine/errors.ts';
import type { ArcadeClient } from './client.ts';

/**
 * Refuses a consent that could not come back, before the founder spends time on it. A setting that cannot be read refuses
 * nothing. Our verifier listens at `ownUrl`, and is needed by every principal but a shared one.
 */
export async function requireMatchingVerifier(
  client: ArcadeClient,
  { ownUrl, isNeeded, principal }: { ownUrl: string; isNeeded: boolean; principal: string },
): Promise<void> {
  const setting = await client.verifierSetting().catch(() => undefined);
  if (!setting || setting.isSkipped) return;
  const { url } = setting;
  const isOurs = url !== undefined && URL.parse(url)?.origin === new URL(ownUrl).origin;
  const refuse = (message: string): never => {
    throw new Refusal('wrong_verifier', message);
  };
  if (!isNeeded && isOurs) {
    refuse(
      "Arcade sends sign-ins to Countersign's verifier, which a shared principal does not use. " +
        "In Arcade's dashboard, choose Arcade's own user verifier.",
    );
  }
  if (!isNeeded || isOurs) return;
  const advice = `In Arcade's dashboard, set the custom user verifier to ${ownUrl}.`;
  if (url) refuse(`Arcade sends sign-ins to ${url}, so this one would not come back. ${advice}`);
  // Arcade's own verifier accepts a member of the project, who goes by an email address.
  if (!principal.includes('@')) refuse(`Arcade's own verifier does not know ${principal}. ${advice}`);
}
