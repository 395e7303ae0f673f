import { posix } from 'node:path';
import type { Invocation } from '../invocation.ts';
import { optionTable, type Arguments } from '../options.ts';
import { absolute } from '../paths.ts';

export const CURL_DATA = '-d --data --data-ascii --data-binary --data-urlencode --json --data-raw'.split(' ');
const CURL_FORMS = ['-F', '--form'];
const CURL =
  optionTable(`-sSfiIvgGLkON46# --silent --show-error --fail --fail-with-body --include --head --verbose --get
  --globoff --compressed --location --insecure --remote-name --no-progress-meter --http1.1 --http2 -m= --max-time=
  --connect-timeout= --retry= --retry-delay= --max-redirs= -w= --write-out= -X= --request= --url= -H= --header= -A=
  --user-agent= -e= --referer= -u= --user= -b=unsafe --cookie=unsafe -o=write --output=write -D=write --dump-header=write
  -c=write --cookie-jar=write -T= --upload-file= ${[...CURL_DATA, ...CURL_FORMS].join('= ')}= -K=unsafe --config=unsafe
  -x=unsafe --proxy=unsafe --resolve=unsafe --connect-to=unsafe --unix-socket=unsafe --output-dir=unsafe --cacert=unsafe`);
const WGET =
  optionTable(`-qSc --quiet --spider --server-response -T= --timeout= -t= --tries= -O= --output-document= -P=
  --directory-prefix= -o=write --header= -U= --user-agent= --post-data= --post-file=upload --method= --body-data=
  --body-file=upload --no-check-certificate -i=unsafe --input-file=unsafe -e=unsafe`);

/** Options that change whom a request reaches, or in whose name. A rule must list each, with its value. */
const NOTABLE = /^(?:-[LkHeu]|--(?:location|insecure|header|referer|user|no-check-certificate))$/;
const PLAIN_HEADER =
  /^(?:accept(?:-language|-encoding)?|content-type|user-agent|cache-control): ?[\w .,;=*/+()-]{0,120}$/i;

function noteOptions(invocation: Invocation, { options }: Arguments): void {
  const flags = options
    .filter(({ name }) => NOTABLE.test(name))
    .filter(({ name, value }) => !(/^(?:-H|--header)$/.test(name) && PLAIN_HEADER.test(value)))
    .map(({ name, takes, value }) => (takes === 'flag' ? name : `${name}=${value}`));
  if (flags.length > 0) invocation.needsRule([invocation.run.program], flags);
}

function upload(invocation: Invocation, path: string): void {
  if (!/^(?:[-.]|\/dev\/(?:stdin|fd\/0))$/.test(path)) return void invocation.file('upload', path);
  const { effects } = invocation.recorder;
  for (const source of invocation.sources()) effects.files.push({ ...source, access: 'upload' });
}

/** The file that an option's value tells curl to send. */
export function curlUpload(name: string, value: string): string | undefined {
  if (name === '-T' || name === '--upload-file') return value;
  if (CURL_FORMS.includes(name)) return /^[^=]*=[@<]([^;]*)/.exec(value)?.[1];
  if (name === '--data-urlencode') return /^[^=@]*@(.*)$/s.exec(value)?.[1];
  const readsFiles =
    name !== '--data-raw' && [...CURL_DATA, '-H', '--header', '-w', '--write-out'].includes(name);
  return readsFiles && value.startsWith('@') ? value.slice(1) : undefined;
}

function methodOf(named: string | undefined, usual: string, sends: boolean): string {
  const method = (named ?? usual).toUpperCase();
  return sends && (method === 'GET' || method === 'HEAD') ? `${method}+BODY` : method;
}

const savedName = (url: string): string =>
  posix.basename(url.replace(/[?#].*/s, '').replace(/^(?:\w+:\/\/)?[^/]*/, ''));

export function curl(invocation: Invocation): void {
  const { recorder, run } = invocation;
  const parsed = invocation.parse(CURL);
  invocation.inputIsData = parsed.understood;
  for (const { name, value } of parsed.options) {
    const path = curlUpload(name, value);
    if (path !== undefined) upload(invocation, path);
    const isForm = CURL_FORMS.includes(name);
    // curl has its own syntax for several files, for header files and for writing from a format.
    const isIntricate =
      (path !== undefined && (/[,"{[]/.test(path) || /^(?:-[wH]|--write-out|--header)$/.test(name))) ||
      (isForm && /headers=|,/.test(value) && /[@<]/.test(value)) ||
      (/^(?:-w|--write-out)$/.test(name) && value.includes('%output')) ||
      (/^(?:-X|--request)$/.test(name) && !/^[a-z]+$/i.test(value));
    if (isIntricate) recorder.cannotAnalyse("uses curl's own syntax for files");
  }
  const data = parsed.values(...CURL_DATA);
  const inQuery = parsed.has('-G', '--get');
  const puts = parsed.has('-T', '--upload-file');
  const sends = puts || parsed.has(...CURL_FORMS) || (data.length > 0 && !inQuery);
  const inline = [...data, ...parsed.values(...CURL_FORMS)].filter((value) => !/^(?:\w+=)?@/.test(value));
  if (inline.length > 0) recorder.effects.holdsContent = true;
  const usual = puts ? 'PUT' : sends ? 'POST' : parsed.has('-I', '--head') ? 'HEAD' : 'GET';
  const method = methodOf(parsed.values('-X', '--request').at(-1), usual, sends);
  const query = inQuery ? [...new URLSearchParams(data.join('&')).keys()].map(encodeURIComponent) : [];
  for (const url of [...parsed.operands, ...parsed.values('--url')]) {
    const expands = !parsed.has('-g', '--globoff') && /\{|\[\w+-\w+/.test(url);
    if (expands) recorder.cannotAnalyse('has an address that curl expands');
    recorder.contact(method, url, run.folder, query);
    if (parsed.has('-O', '--remote-name')) invocation.file('write', savedName(url));
  }
  noteOptions(invocation, parsed);
}

export function wget(invocation: Invocation): void {
  const parsed = invocation.parse(WGET);
  const sends = parsed.has('--post-data', '--post-file', '--body-data', '--body-file');
  if (sends) invocation.recorder.effects.holdsContent = true;
  if (sends && invocation.input) upload(invocation, '-');
  const method = methodOf(parsed.values('--method').at(-1), sends ? 'POST' : 'GET', sends);
  const output = parsed.values('-O', '--output-document').at(-1);
  const folder = parsed.values('-P', '--directory-prefix').at(-1) ?? '.';
  for (const url of parsed.operands) {
    invocation.recorder.contact(method, url, invocation.run.folder);
    if (!parsed.has('--spider'))
      invocation.file('write', output ?? absolute(savedName(url) || 'index.html', folder));
  }
  noteOptions(invocation, parsed);
}
