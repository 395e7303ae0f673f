// Clients with few options that matter: `gh api`, `glab api`, `az rest`, grpcurl, load testers and PowerShell's.
import { UNKNOWN } from '../../../effects/effects.ts';
import { optionTable, readArguments } from '../../../effects/options.ts';
import { HAS_SCHEME } from '../../../effects/urls.ts';
import type { Client } from './transfer.ts';

const CODE_HOST =
  optionTable(`-XfFHqtpR= --method= --field= --raw-field= --form= --header= --input= --jq= --template=
  --preview= --cache= --hostname= --repo= --output=`);

const under = (root: string, endpoint: string): string =>
  HAS_SCHEME.test(endpoint) ? endpoint : `${root}/${endpoint.replace(/^\//, '')}`;

/** Fields make the request a POST, unless a method is named. */
function codeHost(rootAt: (host: string | undefined) => string, hostVariable: string): Client {
  return (run) => {
    if (!run.argv.includes('api')) return undefined;
    const parsed = readArguments(run.argv.slice(1), CODE_HOST);
    const [subcommand, endpoint] = parsed.operands;
    if (subcommand !== 'api') return undefined;
    if (endpoint === undefined || parsed.has('-h', '--help')) return [];
    const typed = parsed.values('-F', '--field', '--form');
    const fileIn = (field: string): string | undefined => /^[^=]*=@(.*)$/s.exec(field)?.[1];
    const body = [...parsed.values('-f', '--raw-field'), ...typed.filter((field) => !fileIn(field))];
    const uploads = [...typed.flatMap((field) => fileIn(field) ?? []), ...parsed.values('--input')];
    const method =
      parsed.values('-X', '--method').at(-1) ?? (body.length + uploads.length > 0 ? 'POST' : 'GET');
    const root = rootAt(parsed.values('--hostname').at(-1) ?? run.variables[hostVariable]);
    return [
      { method, address: under(root, endpoint), body, uploads, headers: parsed.values('-H', '--header') },
    ];
  };
}

export const gh = codeHost(
  (host = 'github.com') => (host === 'github.com' ? 'https://api.github.com' : `https://${host}/api/v3`),
  'GH_HOST',
);
export const glab = codeHost((host = 'gitlab.com') => `https://${host}/api/v4`, 'GITLAB_HOST');

const AZURE = optionTable(
  '-mubo= --method= --url= --uri= --body= --output-file= --output= --query= --resource=',
);

export const azure: Client = (run) => {
  if (run.argv[1] !== 'rest') return undefined;
  const parsed = readArguments(run.argv.slice(2), AZURE);
  const endpoint = parsed.values('-u', '--url', '--uri').at(-1);
  if (endpoint === undefined || parsed.has('-h', '--help')) return [];
  const data = parsed.values('-b', '--body');
  return [
    {
      method: parsed.values('-m', '--method').at(-1) ?? 'GET',
      address: under('https://management.azure.com', endpoint),
      body: data.filter((text) => !text.startsWith('@')),
      uploads: data.filter((text) => text.startsWith('@')).map((text) => text.slice(1)),
      savesTo: parsed.values('--output-file').at(-1),
    },
  ];
};

const GRPC =
  optionTable(`--d= --H= --rpc-header= --reflect-header= --proto= --protoset= --import-path= --cacert= --cert=
  --key= --authority= --servername= --format= --max-time= --connect-timeout= --max-msg-sz= --user-agent=`);

/** Every gRPC call is a POST. `list` and `describe` are calls of the server's reflection service. */
export const grpcurl: Client = (run) => {
  const args = run.argv.slice(1).map((word) => word.replace(/^-(?=\w)/, '--'));
  const parsed = readArguments(args, GRPC);
  const [server, procedure] = parsed.operands;
  if (server === undefined || procedure === undefined || parsed.has('--help', '--unix')) return [];
  if (server === 'list' || server === 'describe') return [];
  const data = parsed.values('--d');
  const body = data.filter((text) => text !== '@');
  const address = `${server}/${procedure === 'list' ? 'ListServices' : procedure.replace(/\.(?=\w+$)/, '/')}`;
  return [{ method: 'POST', address, body, uploads: data.includes('@') ? ['-'] : [] }];
};

const LOAD_TESTER = optionTable('-mpudDHTcn= --method= --body=');

/** ab, hey and their kin, and Perl's lwp-request, which is also installed as `POST`. */
export const methodClient: Client = ({ program, argv }) => {
  const parsed = readArguments(argv.slice(1), LOAD_TESTER);
  const [posted = [], put = []] = program === 'ab' ? [parsed.values('-p'), parsed.values('-u')] : [];
  const usual = program === 'post' || posted.length > 0 ? 'POST' : put.length > 0 ? 'PUT' : 'GET';
  const method = parsed.values('-m', '--method').at(-1) ?? usual;
  const addresses = argv.filter((word) => HAS_SCHEME.test(word));
  return addresses.length > 0
    ? addresses.map((address) => ({ method, address, uploads: [...posted, ...put] }))
    : undefined;
};

const POWERSHELL =
  optionTable(`--uri= --method= --custommethod= --body= --form= --infile= --outfile= --headers=
  --contenttype= --useragent= --timeoutsec= --credential= --authentication= --token= --proxy=`);

export const webCmdlet: Client = (run) => {
  const args = run.argv.slice(1).map((word) => (/^-[a-z]+$/i.test(word) ? `-${word.toLowerCase()}` : word));
  const parsed = readArguments(args, POWERSHELL);
  return [
    {
      method: parsed.values('--method', '--custommethod').at(-1) ?? 'GET',
      address: parsed.values('--uri').at(-1) ?? parsed.operands[0] ?? UNKNOWN,
      body: parsed.values('--body', '--form'),
      uploads: parsed.values('--infile'),
      savesTo: parsed.values('--outfile').at(-1),
    },
  ];
};
