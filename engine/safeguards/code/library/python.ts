// What the functions of Python's libraries do.
import { UNKNOWN } from '../../../effects/effects.ts';
import { tableOf } from '../../../table.ts';
import { splitWords } from '../../../text/words.ts';
import { pathObject, resolvePath } from '../operators.ts';
import { ANY_DEPTH } from '../recording.ts';
import {
  argument,
  itemsOf,
  joinValues,
  listValue,
  madeOf,
  recordValue,
  SOMETHING,
  textValue,
} from '../values.ts';
import * as files from './files.ts';
import { within, type Handler } from './handler.ts';
import * as plain from './plain-values.ts';
import * as programs from './programs.ts';
import * as requests from './requests.ts';

/** A host may offer the agent's own tools to the code that it runs, in a module named `HOST_tools`. */
export const HOST_TOOLS = 'host_tools';

const imports: Handler = ({ args: [module = SOMETHING] }, _, reader) => reader.named(module.text);

const walks: Handler = (call, recording) => {
  const folder = textValue(`${recording.fullPath(argument(call, 0, 'top').text)}/${ANY_DEPTH}`);
  return listValue([listValue([folder, listValue([textValue(UNKNOWN)]), listValue([textValue(UNKNOWN)])])]);
};

const scans: Handler = ({ args: [folder = textValue('.')] }) =>
  listValue([pathObject(resolvePath([folder, SOMETHING]))]);

const expandsVariables: Handler = ({ args: [value = SOMETHING] }, recording) =>
  joinValues(
    value.text
      .split(/\$\{?(\w+)\}?/)
      .map((piece, index) => (index % 2 ? recording.variable(piece) : textValue(piece))),
  );

const zips: Handler = ({ args }) => {
  const lists = args.map(itemsOf);
  const length = Math.max(0, ...lists.map((items) => items.length));
  return listValue(
    Array.from({ length }, (_, at) => listValue(lists.map((items) => items[at] ?? items[0] ?? SOMETHING))),
  );
};

const temporaryFile: Handler = (...given) =>
  recordValue(new Map([['name', files.temporaryPath(...given) ?? SOMETHING]]));

export const PYTHON = new Map([
  ...tableOf<Handler>({
    'open io.open io.FileIO codecs.open gzip.open aiofiles.open': files.opens,
    'exec eval': programs.runsCode,
    'compile textwrap.dedent sqlalchemy.text psycopg2.sql.SQL psycopg.sql.SQL sqlalchemy.sql.text os.fspath os.path.normpath':
      plain.unchanged,
    '__import__ importlib.import_module': imports,
    getattr: ({ args: [of, key] }, _, reader) =>
      of?.name && key ? reader.named(`${of.name}.${key.text}`) : undefined,
    'print pprint.pprint pprint.pp sys.stdout.write sys.stderr.write logging.info logging.warning logging.error':
      programs.prints,
    'str bytes': plain.asText,
    'list tuple set sorted reversed': plain.asList,
    dict: plain.merged,
    'len bool type isinstance any all': plain.hidesContent,
    enumerate: ({ args: [all = SOMETHING] }) =>
      listValue(itemsOf(all).map((item) => listValue([SOMETHING, item]))),
    zip: zips,
    'json.dumps': plain.asJson,
    'pathlib.Path pathlib.PurePath pathlib.PosixPath': files.makesPath,
    'glob.glob glob.iglob': files.globs,
    'tarfile.open().add zipfile.ZipFile().write': (call, recording) =>
      recording.file('read', argument(call, 0).text, {}),
    'netrc.netrc': (call, recording) => recording.file('read', call.args[0]?.text ?? '~/.netrc'),
    'send2trash.send2trash': files.deletesTree,
    'dotenv.load_dotenv': programs.loadsSettings,
    'runpy.run_path': programs.runsFile,
    'urllib.parse.urljoin': requests.resolvesAddress(0),
    'dotenv.dotenv_values dotenv.get_key': (call, recording) =>
      recording.file('read', call.args[0]?.text ?? '.env'),
    'pty.spawn pexpect.spawn pexpect.run asyncio.create_subprocess_shell invoke.run': programs.runsLine,
    'asyncio.create_subprocess_exec': programs.startsProgram,
    'codecs.decode bytes.fromhex binascii.unhexlify zlib.decompress gzip.decompress marshal.loads':
      programs.decodes,
    'pickle.loads': ({ args: [data] }, recording) =>
      recording.executes({ download: data?.origins?.download }),
    'socket.socket': requests.makesSocket,
    'socket.create_connection websocket.create_connection websockets.connect': requests.connects,
  }),
  ...within('os', {
    'system popen': programs.runsLine,
    'execv execvp execl execlp': programs.replacesProcess,
    'remove unlink': files.uses('delete'),
    truncate: files.uses('write'),
    'rename renames replace': files.sameAs('mv'),
    chmod: files.changesMode,
    symlink: files.sameAs('ln', '-s'),
    'mkdir makedirs': files.uses('mkdir'),
    listdir: files.lists,
    scandir: scans,
    walk: walks,
    chdir: files.entersFolder,
    getcwd: files.workingFolder,
    getenv: programs.readsVariable,
    dup2: requests.joinsInput,
  }),
  ...within('os.path', {
    join: ({ args }) => resolvePath(args),
    'expanduser abspath realpath': files.fullPath,
    expandvars: expandsVariables,
    dirname: files.folderName,
    basename: files.baseName,
  }),
  ...within('shutil', {
    rmtree: files.deletesTree,
    move: files.sameAs('mv'),
    'copy copy2 copyfile': files.sameAs('cp'),
    copytree: files.sameAs('cp', '-rT'),
    make_archive: (call, recording) => recording.file('read', argument(call, 2, 'root_dir').text, {}),
    which: plain.unchanged,
  }),
  ...within('tempfile', {
    'mkdtemp mktemp TemporaryDirectory': files.temporaryPath,
    mkstemp: (...given) => listValue([SOMETHING, files.temporaryPath(...given) ?? SOMETHING]),
    NamedTemporaryFile: temporaryFile,
    gettempdir: () => textValue('/tmp'),
  }),
  ...within('subprocess', {
    'run call check_call check_output Popen getoutput getstatusoutput': programs.runsLine,
  }),
  ...within('shlex', {
    split: ({ args: [line = SOMETHING] }) =>
      line.text === UNKNOWN ? line : listValue((splitWords(line.text) ?? [UNKNOWN]).map(textValue)),
    quote: programs.quotesWord,
    join: programs.joinsWords,
  }),
  ...within('base64', { 'b64decode urlsafe_b64decode b32decode b85decode decodebytes': programs.decodes }),
  ...within('requests requests.api requests.sessions httpx aiohttp urllib3 curl_cffi.requests', {
    ...requests.HTTP_METHODS,
    'request Request stream urlopen putrequest': requests.sendsByMethod,
    'Session session Client AsyncClient ClientSession PoolManager': requests.clientOf('requests'),
  }),
  ...within('http.client', { 'HTTPConnection HTTPSConnection': requests.clientOf('requests') }),
  ...within('urllib.request urllib2', {
    Request: requests.preparesRequest,
    'urlopen build_opener().open': requests.opensAddress,
    urlretrieve: requests.downloads,
  }),
  ...within('keyring', {
    'get_password get_credential': programs.readsSecretStore('a password from the keychain'),
  }),
  ...within('browser_cookie3', {
    'load chrome chromium firefox safari edge brave': programs.readsSecretStore("the browser's cookies"),
  }),

  ...within(HOST_TOOLS, {
    terminal: programs.runsLine,
    read_file: files.reads,
    'write_file patch': files.writes('write'),
    web_extract: ({ args: [urls = SOMETHING] }, recording) =>
      madeOf(itemsOf(urls).map(({ text }) => recording.request('GET', text))),
    shell_quote: programs.quotesWord,
  }),
]);
