// The real plugin and the real gate, under the stand-in for the Hermes that offers approval transports.
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { pythonBin } from '../../scripts/python-env.js';
import { needs } from '../support/needs.ts';
import { scratch } from '../support/scratch.ts';
import { startService } from '../support/service.ts';

const AGENT = `
import json, pathlib, sys, types
sys.modules["hermes_constants"] = types.SimpleNamespace(get_hermes_home=lambda: pathlib.Path(sys.argv[1]))
import plugin
from plugin.tests.hermes import Hermes

hermes = Hermes(middleware_first=True)
plugin.register(hermes)

def flagged(command):
    hermes.on_run = lambda: json.dumps({"prompt": hermes.prompt(command)})
    return hermes.call("terminal", {"command": command})["prompt"]

print(json.dumps([flagged("deploy --force"), flagged("tidy --force")]))
`;

const POLICY = `
profile_roles: { default: ops }
rules:
  - { tool: terminal, toolkit: shell, verb: ship, input: { command: 'deploy*' } }
  - { tool: terminal, toolkit: shell, verb: draft }
roles:
  ops: { grants: [{ toolkit: shell, verbs: [draft, ship] }] }
`;

test("Hermes's own prompt is a card, unless the founder has just approved that command", async () => {
  needs('posix');
  const app = await startService({ policy: POLICY });
  const home = scratch({
    'countersign/badge.json': JSON.stringify({ badge: app.badges.default, url: app.url }),
  });
  const asked: unknown[] = [];
  app.core.events.subscribe((event) => {
    if (event.type !== 'card-raised' || event.card.kind !== 'call') return;
    const { tool, input } = event.card;
    asked.push([tool, input.command]);
    setImmediate(() => void app.answer(tool === 'terminal'));
  });
  const { stdout } = await promisify(execFile)(join(pythonBin(), 'python'), ['-c', AGENT, home]);
  expect(JSON.parse(stdout)).toEqual(['once', 'deny']);
  expect(asked).toEqual([
    ['terminal', 'deploy --force'],
    ['hermes_approval', 'tidy --force'],
  ]);
});
