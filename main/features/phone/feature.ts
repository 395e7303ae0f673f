// The founder's bot: connecting it, and its settings. What is said in its chat is the business of clients/phone.
import { randomUUID } from 'node:crypto';
import { Refusal } from '../../../engine/errors.ts';
import { listOf } from '../../../engine/text/list.ts';
import type { Handlers } from '../../gate/command.ts';
import type { ConnectedDevices } from '../../gate/devices/connected.ts';
import { requireDesk } from '../../gate/devices/feature.ts';
import { INVITATION_SPAN } from '../../gate/devices/paired.ts';
import type { EndpointAddress } from '../../gate/endpoint/address.ts';
import type { Feature } from '../../gate/feature.ts';
import { askingProfile } from '../../protocol/caller.ts';
import { TELEGRAM_SEES } from '../../protocol/phone.ts';
import { createBot, type BotParts } from './bot.ts';

interface PhoneParts extends BotParts {
  devices: Pick<ConnectedDevices, 'canAnswer'>;
  endpoint: EndpointAddress;
}

export function phoneFeature(parts: PhoneParts) {
  const { service, pairedDevices, devices, endpoint, clock, events, profilesHolding } = parts;
  const bot = createBot(parts);
  let offered: { id: string; token: string; name: string } | undefined;

  function requireOffer(id: string) {
    if (offered?.id !== id) throw new Refusal('stale', 'That token is no longer held. Give it again.');
    return offered;
  }

  return {
    commands: {
      'phone.status': () => ({
        bot: bot.name(),
        device: pairedDevices.list('phone')[0]?.name,
        invitedUntil: pairedDevices.invitedUntil('phone'),
        problem: bot.problem(),
        settings: bot.settings.values,
      }),
      async 'phone.offer'({ token: pasted }) {
        if (!endpoint.url) throw new Refusal('not_running', 'Countersign is not running.');
        const { token, id: botId } = service.readToken(pasted);
        const holders = profilesHolding(botId);
        if (holders.length > 0) {
          throw new Refusal(
            'taken',
            `Hermes holds this bot's token (in ${listOf(holders)}), so its agents could rewrite your cards. Make a separate bot for Countersign.`,
          );
        }
        const offer = (offered = { id: randomUUID(), token, name: await service.checkBot(token) });
        clock.after(INVITATION_SPAN, () => offered === offer && (offered = undefined));
        return { offer: offer.id, bot: offer.name };
      },
      'phone.connect': {
        describe({ offer }) {
          const { name } = requireOffer(offer);
          requireDesk(devices, 'phone.connect');
          const [earlier] = pairedDevices.list('phone');
          return {
            title: `Send cards to Telegram, through @${name}`,
            lines: [TELEGRAM_SEES, ...(earlier ? [`${earlier.name} is revoked.`] : [])],
            warnings: [
              'Whoever asked gets a link that lets one Telegram account approve calls and resume agents. Approve only if you have just asked for it yourself.',
            ],
          };
        },
        async run({ offer }) {
          const { token, name } = requireOffer(offer);
          offered = undefined;
          const { code, expiresAt } = await bot.replace(token, name);
          return { link: service.linkTo(name, code), expiresAt };
        },
      },
      'phone.disconnect'() {
        if (!bot.name()) throw new Refusal('not_found', 'No Telegram bot is connected.');
        return bot.remove();
      },
      'phone.configure'(change) {
        bot.settings.set(change);
        events.changed('phone');
      },
      'phone.atDesk': bot.noteFounderAtDesk,
    } satisfies Handlers,
    gaps(caller) {
      const problem = askingProfile(caller) ? undefined : bot.problem();
      return problem ? [`Cards are not reaching your phone. ${problem}`] : [];
    },
    start: bot.start,
    onDevicesChanged: bot.follow,
    stop: bot.stop,
  } satisfies Feature;
}
