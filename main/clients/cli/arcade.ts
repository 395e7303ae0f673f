import { resolve } from 'node:path';
import type { SignIn } from '../../protocol/arcade.ts';
import { tool as toolLine, type CatalogUpdate } from '../../protocol/catalog.ts';
import { SECRET_PLACES } from '../../protocol/secrets.ts';
import { plural, visible } from '../../protocol/text.ts';
import { readTextFile } from '../../system/files.ts';
import { addAuditCommand } from './audit.ts';
import { addFoundingCommands } from './company.ts';
import { addHaltCommands } from './halt.ts';
import { answerJsonLines } from './json-lines.ts';
import { show, type AddCommands, type JsonFlag, type Shell } from './shell.ts';
import { addStatusCommand } from './status.ts';

interface SettingOptions {
  verifierHost?: string;
  verifierPort?: number;
  verifierPublicUrl?: string;
  timeout?: number;
}

function describeUpdate({ tools, toolkits, added, stricter, held }: CatalogUpdate): string[] {
  return [
    `${plural(tools, 'tool')} in ${plural(toolkits, 'toolkit')}: ${added} new, ${stricter} stricter.`,
    ...held.map(
      ({ tool, from, to }) => `  ${visible(tool)} stays a ${from} until the founder accepts ${to}.`,
    ),
  ];
}

function showSyncProgress(shell: Shell): () => void {
  const timer = setInterval(async () => {
    const { done, total } = (await shell.invoke('catalog.status', {}).catch(() => undefined))?.progress ?? {};
    if (total && timer.hasRef()) process.stderr.write(`\r${done} of ${plural(total, 'tool')}`);
  }, 500);
  return () => {
    clearInterval(timer.unref());
    process.stderr.write('\r\x1b[K');
  };
}

const addCatalogCommands: AddCommands = (parent, shell) => {
  const catalog = parent.subcommand('catalog', "give each of Arcade's tools a verb");
  catalog
    .subcommand('classify', 'read JSON Lines of {tool, behavior}, and print the verb of each')
    .withJson('print JSON, as it does anyway')
    .action(() => answerJsonLines(shell, toolLine, (tool) => shell.invoke('catalog.classify', tool)));
  catalog
    .subcommand('sync', 'fetch the catalog from Arcade; a verb that would get looser waits for the founder')
    .withJson()
    .action(async (options: JsonFlag) => {
      const stopShowing = process.stderr.isTTY ? showSyncProgress(shell) : undefined;
      const update = await shell.invoke('catalog.sync', {}).finally(stopShowing);
      show(shell, options, update, () => describeUpdate(update));
      if (update.held.length > 0) await shell.invoke('catalog.accept', { changes: update.held });
    });
  catalog
    .subcommand('import', 'ask the founder to take the verbs in a file')
    .argument('<file>', 'an arcade_verbs.json')
    .shows(
      (file: string) => shell.invoke('catalog.import', { text: readTextFile(resolve(file)) }),
      describeUpdate,
    );
};

function describeSignIns(signIns: SignIn[]): string[] {
  if (signIns.length === 0)
    return ['No role needs a sign-in. An app that only `*` grants must be named: connect APP.'];
  const lines = signIns.map(({ apps, roles, principal, link }) =>
    visible(`${apps.join(', ')} as ${roles.join(', ')} (${principal}): ${link ?? 'connected'}`),
  );
  const isWaiting = signIns.some(({ link }) => link);
  return isWaiting ? [...lines, '', 'Open the links one at a time. Each lasts 15 minutes at most.'] : lines;
}

const addConnectCommand: AddCommands = (parent, shell) => {
  const whoNeeds = shell.local ? 'the roles need' : "this agent's role needs";
  parent
    .subcommand('connect', `print the sign-in links that ${whoNeeds}`)
    .argument('[toolkit]', 'one app, such as Gmail')
    .option('--role <role>', 'only this role')
    .withJson()
    .action(async (toolkit: string | undefined, options: JsonFlag & { role?: string }) => {
      if (!shell.local && !options.json)
        shell.print(
          "An agent gets only its own role's links. Connect the others on Countersign's Roles screen.",
        );
      const signIns = await shell.invoke('arcade.connect', { toolkit, role: options.role });
      show(shell, options, { sign_ins: signIns }, () => describeSignIns(signIns));
    });
};

async function printAccount(shell: Shell): Promise<void> {
  const { key, catalog } = await shell.invoke('arcade.status', {});
  const place = key.source === 'keychain' && key.store ? SECRET_PLACES[key.store] : 'the environment';
  const source = key.source === 'none' ? 'none' : `from ${place}, for ${visible(key.baseUrl)}`;
  const size = catalog ? plural(catalog.tools, 'tool') : 'none synced or imported';
  shell.print(`\nArcade key: ${source}\nCatalog: ${size}`);
}

const addConfigureCommand: AddCommands = (parent, shell) => {
  parent
    .subcommand(
      'configure',
      "ask the founder to change the verifier's address, or how long to wait for Arcade",
    )
    .option('--verifier-host <host>', 'where the verifier listens')
    .option('--verifier-port <port>', 'its port', Number)
    .option('--verifier-public-url <url>', 'where the browser finds it; "" for none')
    .option('--timeout <seconds>', 'how long to wait for an answer', Number)
    .says(async (options: SettingOptions) => {
      await shell.invoke('arcade.configure', {
        verifier_host: options.verifierHost,
        verifier_port: options.verifierPort,
        verifier_public_url: options.verifierPublicUrl === '' ? null : options.verifierPublicUrl,
        timeout_seconds: options.timeout,
      });
      return 'Saved.';
    });
};

/** The commands of Arcade for Hermes, under the names that its users know. */
const addArcadeGroup: AddCommands = (parent, shell) => {
  const group = parent.subcommand(
    'arcade',
    'status, audit, connect, halt, resume and companies, as one group',
  );
  const members = [
    addStatusCommand,
    addAuditCommand,
    addConnectCommand,
    addHaltCommands,
    addFoundingCommands,
  ];
  for (const add of members) add(group, shell);
  if (shell.local) addConfigureCommand(group, shell);
  group.hook('postAction', async (_, action) => {
    if (action.name() === 'status' && !action.opts<JsonFlag>().json) await printAccount(shell);
  });
};

export const addArcadeCommands: AddCommands = (parent, shell) => {
  if (shell.local) addCatalogCommands(parent, shell);
  addConnectCommand(parent, shell);
  addArcadeGroup(parent, shell);
};
