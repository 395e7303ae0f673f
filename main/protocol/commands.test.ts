import { expect, it } from 'vitest';
import { startService } from '../../test/support/service.ts';
import { COMMANDS } from './commands.ts';

const namesWhere = (isWanted) => Object.keys(COMMANDS).filter((name) => isWanted(COMMANDS[name]));

it('refuses each command to whoever its row leaves out, before reading the input', async () => {
  const { service } = await startService();
  async function refusedTo(caller) {
    const refused = [];
    // No schema takes a number, so a command that is open to the caller stops at its input and nothing runs.
    for (const name of Object.keys(COMMANDS)) {
      const { code } = await service.request(name, 0, caller).catch((error) => error);
      if (code === 'forbidden') refused.push(name);
      else expect([name, code]).toEqual([name, 'invalid_input']);
    }
    return refused;
  }
  expect(await refusedTo({ kind: 'cli' })).toEqual(namesWhere(({ who }) => who === 'founder'));
  expect(await refusedTo({ kind: 'badge', profile: 'default' })).toEqual(
    namesWhere(({ who }) => who !== 'anyone'),
  );
});

it('lets an agent change things without a card only through these commands', () => {
  expect(namesWhere(({ who, does }) => who === 'anyone' && does === 'changes').sort()).toEqual([
    'arcade.connect',
    'jw3.status',
    'mcp.tools',
  ]);
});
