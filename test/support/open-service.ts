import { openService as openUnattended } from '../../main/local-gate.ts';

type Options = Parameters<typeof openUnattended>[0] & { founderAt?: 'desktop' | 'terminal' | 'nowhere' };

/** The real service, with `founder` connected. A founder who is `nowhere` gives commands but sees no card. */
export async function openService({ founderAt = 'nowhere', ...options }: Options) {
  const service = await openUnattended(options);
  const founder = service.connect({
    id: 'test',
    surfaces: founderAt === 'nowhere' ? [] : ['window', 'notification', 'terminal'],
  });
  return Object.assign(service, { founder });
}
