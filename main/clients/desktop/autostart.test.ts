import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratch } from '../../../test/support/scratch.ts';
import { setAutostart } from './autostart.ts';

test('the entry quotes its command as the Desktop Entry format requires', () => {
  const HOME = scratch();
  setAutostart(true, ['/opt/My Apps/100%/a$b"c\\d', '--hidden'], 'icon.png', { HOME });
  expect(readFileSync(join(HOME, '.config/autostart/countersign.desktop'), 'utf8')).toContain(
    String.raw`Exec="/opt/My Apps/100%%/a\\$b\\"c\\\\d" "--hidden"`,
  );
});

test('each data folder has its own entry, which names it', () => {
  const XDG_CONFIG_HOME = scratch();
  const folder = join(XDG_CONFIG_HOME, 'autostart');
  setAutostart(true, ['countersign'], 'icon.png', { XDG_CONFIG_HOME });
  setAutostart(true, ['countersign'], 'icon.png', { XDG_CONFIG_HOME, COUNTERSIGN_HOME: '/data/second' });
  setAutostart(false, ['countersign'], 'icon.png', { XDG_CONFIG_HOME });
  expect(readdirSync(folder).map((name) => readFileSync(join(folder, name), 'utf8'))).toEqual([
    expect.stringContaining('Exec="env" "COUNTERSIGN_HOME=/data/second" "countersign"'),
  ]);
});
