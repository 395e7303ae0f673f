// The requests of HTTPie and its kin: `http [METHOD] ADDRESS [ITEM …]`.
import { optionTable, readArguments } from '../../../effects/options.ts';
import { hasInput } from '../call-scope.ts';
import { remoteName, type Client, type Transfer } from './transfer.ts';

const HTTPIE = optionTable(`-aAopPs= --auth= --auth-type= --bearer= --boundary= --cert= --cert-key= --ciphers=
  --default-scheme= --format-options= --history-print= --max-headers= --max-redirects= --output= --pretty= --print= --proxy=
  --raw= --response-charset= --response-mime= --session= --session-read-only= --ssl= --style= --timeout= --verify=`);
/** curlie takes curl's options too. */
const CURLIE = optionTable(
  '-AbcdeFHmoTuwxX= --data= --data-raw= --form= --header= --output= --request= --user=',
);

const METHOD = /^(?:[A-Z]+|get|head|post|put|patch|delete|options)$/;
/** The first separator in an item says what it is: a query's parameter, a field, a file or a header. */
const ITEM = /^(?:\\.|[^\\=:@])*(==|:=@|=@|:=|=|@|:)(.*)$/s;

function readItems(
  items: string[],
): Required<Pick<Transfer, 'body' | 'uploads' | 'headers'>> & { query: string[] } {
  const read = {
    body: [] as string[],
    uploads: [] as string[],
    headers: [] as string[],
    query: [] as string[],
  };
  for (const item of items) {
    const [, separator = '=', value = ''] = ITEM.exec(item.slice(0, 100_000)) ?? [];
    if (separator === '==') read.query.push(item);
    else if (separator === ':') read.headers.push(item);
    else if (separator.endsWith('@')) read.uploads.push(value.replace(/;type=.*/s, ''));
    else read.body.push(item);
  }
  return read;
}

export const httpie: Client = (run) => {
  if (run.program === 'httpie' && /^(?:cli|plugins)$/.test(run.argv[1] ?? '')) return undefined;
  const isCurlie = run.program === 'curlie';
  const parsed = readArguments(run.argv.slice(1), isCurlie ? CURLIE : HTTPIE);
  if (parsed.has('--help', '--version', '--offline', '--curl')) return [];
  const [first = ''] = parsed.operands;
  const namesMethod = parsed.operands.length > 1 && METHOD.test(first);
  const [written, ...items] = parsed.operands.slice(namesMethod ? 1 : 0);
  if (written === undefined) return [];
  const { body, uploads, headers, query } = readItems(items);
  body.push(
    ...(isCurlie ? parsed.values('-d', '--data', '--data-raw', '-F', '--form') : parsed.values('--raw')),
  );
  if (hasInput(run) && !parsed.has('--ignore-stdin', '-I')) uploads.push('-');
  const usual = body.length + uploads.length > 0 ? 'POST' : 'GET';
  const method = namesMethod ? first : (parsed.values('-X', '--request').at(-1) ?? usual);
  const address = written.replace(/^:\/\//, '').replace(/^:(\d*)(?=\/|$)/, 'localhost:$1');
  const downloads = !isCurlie && parsed.has('-d', '--download');
  const savesTo = parsed.values('-o', '--output').at(-1) ?? (downloads ? remoteName(address) : undefined);
  return [{ method, address, body: [...body, ...query], uploads, headers, savesTo }];
};
