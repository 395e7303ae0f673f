// What the functions of Node, Bun, Deno and their common packages do. `rmSync` is looked up as `rm`.
import { tableOf } from '../../../table.ts';
import { pathObject } from '../operators.ts';
import { lastPart, listValue, option, SOMETHING, textValue } from '../values.ts';
import * as files from './files.ts';
import { onItself, within, type Handler } from './handler.ts';
import * as plain from './plain-values.ts';
import * as programs from './programs.ts';
import * as requests from './requests.ts';

const removes: Handler = (call, ...rest) =>
  (option(call, 'recursive') ? files.deletesTree : files.uses('delete'))(call, ...rest);

const deletesMatches: Handler = (call, recording, reader) => {
  const patterns = call.args[0]?.items ?? call.args.slice(0, 1);
  const args = patterns.map(
    (each) => (each.text.includes('*') && files.globs({ ...call, args: [each] }, recording, reader)) || each,
  );
  files.deletesEach(true)({ ...call, args }, recording, reader);
};

/** shelljs names its functions after the commands that they stand for. */
const runsNamesake: Handler = (call, ...rest) =>
  programs.runsLine(
    { ...call, args: [textValue([lastPart(call.name), ...call.args.map(({ text }) => text)].join(' '))] },
    ...rest,
  );

/** What a page in a browser can do too. */
export const BROWSER = new Map([
  ...tableOf<Handler>({
    fetch: requests.fetches,
    Request: requests.preparesRequest,
    'navigator.sendBeacon': requests.sends('POST'),
    'XMLHttpRequest().open': requests.sendsByMethod,
    'eval Function': programs.runsCode,
    atob: programs.decodes,
    String: plain.asText,
    URL: requests.resolvesAddress(1),
    FormData: () => listValue([]),
    'Blob File': plain.unchanged,
    'WebSocket ws ws.WebSocket': requests.connects,
    'Boolean Number': plain.hidesContent,
    'Array.from Set': plain.asList,
    'JSON.stringify': plain.asJson,
    'Promise.resolve Promise.all': plain.unchanged,
    'axios axios.request': requests.fetches,
  }),
  ...within('Object', {
    keys: plain.keysOf,
    values: plain.valuesOf,
    entries: plain.entriesOf,
    assign: plain.merged,
  }),
  ...within('axios got ky superagent', {
    ...requests.HTTP_METHODS,
    'create extend': requests.clientOf('axios'),
  }),
]);

export const JAVASCRIPT = new Map([
  ...BROWSER,
  ...tableOf<Handler>({
    require: ({ args: [module = SOMETHING] }, _, reader) => reader.named(module.text),
    'module.createRequire': (_, __, reader) => reader.named('require'),
    'util.promisify': plain.unchanged,
    'node-fetch cross-fetch got ky undici.fetch undici.request': requests.fetches,
    'rimraf rimraf.sync rimraf.rimraf del del.deleteAsync del.delete': deletesMatches,
    'glob glob.glob glob.sync globby globby.globby fast-glob fast-glob.sync': files.globs,
    'execa execa.execa execa.sync cross-spawn cross-spawn.sync Bun.spawn bun.spawn': programs.startsProgram,
    '$ zx.$ execa.$ Bun.$ bun.$ execa.execaCommand execa.command shelljs.exec': programs.runsLine,
    'process.chdir Deno.chdir shelljs.cd zx.cd': files.entersFolder,
    'process.cwd Deno.cwd': files.workingFolder,
    'process.stdout.write process.stderr.write': programs.prints,
    'Buffer.from': (call, ...rest) =>
      (/^(?:base64|hex)/.test(call.args[1]?.text ?? '') ? programs.decodes : plain.unchanged)(call, ...rest),
    'net.connect net.createConnection': requests.connects,
    'net.Socket': requests.makesSocket,
    'Bun.file': ({ args: [path = SOMETHING] }) => ({ ...pathObject(path), name: 'bunFile' }),
    'dotenv.config process.loadEnvFile': programs.loadsSettings,
    'Bun.write': files.writes('write'),
  }),
  ...within('console', { 'log info error warn dir table debug': programs.prints }),
  ...within('vm', { 'runInThisContext runInNewContext runInContext Script': programs.runsCode }),
  ...within('child_process', { exec: programs.runsLine, 'execFile spawn': programs.startsProgram }),
  ...within('shelljs', { 'rm mv cp cat': runsNamesake }),
  ...within('fs', {
    'readFile createReadStream readJson': files.reads,
    open: files.opens,
    'writeFile createWriteStream truncate outputFile writeJson': files.writes('write'),
    appendFile: files.writes('append'),
    'rm unlink': removes,
    rmdir: (call, ...rest) => (option(call, 'recursive') ? files.deletesTree(call, ...rest) : undefined),
    'remove emptyDir': files.deletesTree,
    'rename move': files.sameAs('mv'),
    copyFile: files.sameAs('cp'),
    'cp copy': files.sameAs('cp', '-rT'),
    symlink: files.sameAs('ln', '-s'),
    chmod: files.changesMode,
    'mkdir ensureDir': files.uses('mkdir'),
    mkdtemp: ({ args: [prefix] }) => textValue(`${prefix?.text}XXXXXX`),
    readdir: files.lists,
    glob: files.globs,
  }),
  ...within('bunFile', {
    'text json bytes arrayBuffer': onItself(files.reads),
    'delete unlink': onItself(removes),
  }),
  ...within('Deno', {
    'readTextFile readFile': files.reads,
    'writeTextFile writeFile': files.writes('write'),
    remove: removes,
    rename: files.sameAs('mv'),
    'Command run': (call, ...rest) => {
      const words = option(call, 'cmd')?.items ?? [
        ...call.args.slice(0, 1),
        ...(option(call, 'args')?.items ?? []),
      ];
      return programs.startsProgram({ name: call.name, args: [listValue(words)] }, ...rest);
    },
  }),
  ...within('path', {
    join: files.joinsPath,
    resolve: files.fullPath,
    normalize: plain.unchanged,
    dirname: files.folderName,
    basename: files.baseName,
  }),
  ...within('os', { homedir: files.homeFolder, tmpdir: () => textValue('/tmp') }),
  ...within('http https', { 'get request': requests.fetches }),
  ...within('keytar', {
    'getPassword findPassword findCredentials': programs.readsSecretStore('a password from the keychain'),
  }),
]);
