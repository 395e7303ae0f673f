// What the common functions of Ruby, Perl, PHP, Lua, R and awk do. They share one table, since few names clash.
import { tableOf } from '../../../table.ts';
import { HAS_SCHEME } from '../../../effects/urls.ts';
import { itemsOf, listValue, option, SOMETHING, textValue } from '../values.ts';
import * as files from './files.ts';
import { within, type Handler } from './handler.ts';
import * as plain from './plain-values.ts';
import * as programs from './programs.ts';
import * as requests from './requests.ts';

/** PHP names the method in a stream's context. */
const readsFileOrAddress: Handler = (call, ...rest) => {
  const method = option(call, 'http')?.fields?.get('method')?.text ?? 'GET';
  return (HAS_SCHEME.test(call.args[0]?.text ?? '') ? requests.sends(method) : files.reads)(call, ...rest);
};

const PERL_MODES: Record<string, string> = { '<': 'r', '>': 'w', '>>': 'a' };

/** Perl names a handle first, and writes the mode as a redirection, before the path or apart from it. */
const opens: Handler = (call, ...rest) => {
  const texts = call.args.map(({ text }) => text);
  const at = texts.findIndex((text) => /^[<>]/.test(text));
  const isBareHandle =
    call.args.length === 2 &&
    /^\$?\w+$/.test(call.args[0]?.name ?? '') &&
    !/^[rwax][bt+]*$/.test(texts[1] ?? '');
  if (at < 0 && isBareHandle) return files.reads({ ...call, args: call.args.slice(1) }, ...rest);
  if (at < 0) return (HAS_SCHEME.test(texts[0] ?? '') ? readsFileOrAddress : files.opens)(call, ...rest);
  const [, mode = '', path = ''] =
    /^(>>|[<>])(?::\S+)?\s*(.*)/s.exec(texts.slice(at, at + 2).join(' ')) ?? [];
  return files.opens({ ...call, args: [path, PERL_MODES[mode] ?? 'r'].map(textValue) }, ...rest);
};

/** PHP's handle stands for its address here, so the option that makes it write is taken for the request. */
const setsCurlOption: Handler = ({ args: [handle = SOMETHING, name, value = SOMETHING] }, recording) => {
  if (name?.name === 'CURLOPT_CUSTOMREQUEST') recording.request(value.text, handle.text);
  else if (name?.name?.startsWith('CURLOPT_POST')) recording.request('POST', handle.text);
};

export const SCRIPTING = new Map([
  ...tableOf<Handler>({
    'system exec spawn system2 Kernel.system Process.spawn Open3.capture2 Open3.capture3 Open3.popen3':
      programs.startsProgram,
    'shell_exec passthru popen proc_open IO.popen io.popen os.execute': programs.runsLine,
    'eval instance_eval': programs.runsCode,
    'base64_decode decode_base64 Base64.decode64': programs.decodes,
    'print puts p pp say echo print_r var_dump': programs.prints,
    'getenv os.getenv Sys.getenv': (call, recording, reader) =>
      call.args.length > 0 ? programs.readsVariable(call, recording, reader) : reader.named('ENV'),
    'open fopen File.open File.new io.open': opens,
    'file file_get_contents readfile readLines File.read File.readlines File.binread IO.read URI.open':
      readsFileOrAddress,
    'File.write IO.write': files.writes('write'),
    file_put_contents: (call, ...rest) =>
      files.writes(call.args[2]?.name === 'FILE_APPEND' ? 'append' : 'write')(call, ...rest),
    'unlink os.remove file.remove File.delete File.unlink rmtree remove_tree File.Path.rmtree File.Path.remove_tree':
      files.deletesEach(true),
    'rename os.rename File.rename': files.sameAs('mv'),
    'copy download.file': (call, ...rest) =>
      (HAS_SCHEME.test(call.args[0]?.text ?? '') ? requests.downloads : files.sameAs('cp'))(call, ...rest),
    'source dofile': programs.runsFile,
    'Pathname Pathname.new': files.makesPath,
    'Net.HTTP.new Net.HTTP.start Faraday.new': requests.clientOf('Net.HTTP'),
    array_map: ({ args: [name = SOMETHING, list = SOMETHING] }, _, reader) =>
      listValue(
        itemsOf(list).map((item) =>
          reader.invoke(name.run ? name : reader.named(name.text), { args: [item] }),
        ),
      ),
    'glob Dir.glob': files.globs,
    'chdir Dir.chdir setwd': files.entersFolder,
    'File.expand_path path.expand': ({ args: [path = SOMETHING] }, recording) =>
      textValue(recording.fullPath(path.text)),
    'Dir.home': files.homeFolder,
    'File.join file.path': files.joinsPath,
    'URI URI.parse': plain.unchanged,
    'fsockopen TCPSocket.new TCPSocket.open': requests.connects,
    'get LWP.Simple.get': requests.sends('GET'),
    'Net.HTTP.post_form Net.HTTP.Post.new': requests.sends('POST'),
    'Net.HTTP.Put.new': requests.sends('PUT'),
    'Net.HTTP.Delete.new': requests.sends('DELETE'),
    'curl_init stream_context_create': plain.unchanged,
    curl_setopt: setsCurlOption,
    mail: ({ args: [to = SOMETHING] }, recording) =>
      recording.hazards({ kind: 'publishes', text: `Sends mail to ${to.text}`, subject: `mail ${to.text}` }),
  }),
  ...within('FileUtils', {
    'rm rm_f rm_r rm_rf rmtree remove_dir remove_entry remove_entry_secure': files.deletesEach(true),
    'mv move': files.sameAs('mv'),
    'cp cp_r': files.sameAs('cp', '-r'),
  }),
  ...within('Net.HTTP HTTParty Faraday RestClient HTTP.Tiny.new LWP.UserAgent.new', requests.HTTP_METHODS),
]);
