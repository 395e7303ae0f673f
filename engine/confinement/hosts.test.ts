// What a call may contact, as pure decisions. Nothing here opens a connection.
import { expect, test } from 'vitest';
import { readFileSync } from 'node:fs';
import { compileEffectRule } from '../safeguards/effect-rules.ts';
import { readHostRule } from '../mandate/host-rules.ts';
import { readProgramHost } from '../mandate/program-rules.ts';
import { isMetadataService, reachOf, readTarget } from './addresses.ts';
import { allowancesOf, allowing, mayLeadTo } from './hosts.ts';
import { readRegistryTable, registriesOf } from './registries.ts';

function callOf({
  hosts,
  programHosts = [],
  rules = [],
  effects = [],
  contacts = [],
  approved = [],
  files = {},
}) {
  const disk = {
    home: '/home/a',
    spell: (path) => path,
    locate: (path) => ({ path, kind: 'file' }),
    list: () => [],
    read: (path) => files[path],
  };
  return {
    mandate: hosts && {
      hosts: hosts.map(readHostRule),
      programHosts: programHosts.map(readProgramHost),
      base: { workdir: '/home/a/shop' },
    },
    policy: { effectRules: rules.map((rule) => compileEffectRule(rule, 'rule')) },
    machine: { disk },
    report: { effects, project: '/home/a/shop' },
    effects: { contacts },
    approved: approved.map((effect) => ({ effect })),
  };
}

/** `text` is `host:port` for TLS, or `METHOD host:port /path query` for plain HTTP. */
function allows(facts, text) {
  const [method, host, path, ...query] = text.split(' ');
  const allowances = allowancesOf(callOf(facts), []);
  return allowing(allowances, readTarget(host ?? method, 443), host && { method, path, query }).length > 0;
}

const request = (host, method = 'GET') => ({ does: 'request', method, host });

test.each([
  ['GET a.example:80 /feed page', true],
  ['HEAD A.Example.:80 /feed', true],
  ['a.example:443', true],
  ['POST a.example:80 /feed', false],
  ['GET+BODY a.example:80 /feed', false],
  ['GET a.example:80 /other', false],
  ['GET a.example:80 /feed data', false],
  ['a.example:8443', false],
  ['x.a.example:443', false],
  ['x.b.example:443', true],
  ['evilb.example:443', false],
  ['c.example:22', true],
  ['c.example:443', false],
  ['DELETE 0x7f.1:5432 /', true],
  ['localhost:5433', false],
])('under a mandate, %s is allowed: %s', (text, isAllowed) => {
  const hosts = ['GET a.example/feed?page', '*.b.example', 'CONNECT ssh://c.example/'];
  expect(allows({ hosts, programHosts: ['localhost:5432'] }, text)).toBe(isAllowed);
});

test("a request that only a job's script shows needs a rule or an approval, unlike a role's", () => {
  const effects = [request('a.example')];
  const contacts = [{ method: 'GET', host: 'a.example', path: '/', query: [], deduced: true }];
  expect(allows({ hosts: [], effects, contacts }, 'a.example')).toBe(false);
  expect(allows({ hosts: [], approved: effects }, 'a.example')).toBe(true);
  expect(allows({ effects }, 'a.example')).toBe(true);
  expect(allows({ effects: [request('*.example'), request('….example')] }, 'a.example')).toBe(false);
});

test('effect rules open their hosts to a role, and those that tighten close them to everyone', () => {
  const rules = [
    { card: ['request'], host: ['admin.a.example'] },
    { allow: ['request'], host: ['a.example'] },
    { allow: ['request'], host: ['b.example'], method: ['get'] },
    { allow: ['request'], method: ['GET'], host: undefined },
    { deny: ['request'], host: ['a.example'], method: ['DELETE'] },
    { deny: ['request'], host: ['d.example'] },
  ];
  const open = ['x.a.example:81', 'PUT a.example /', 'b.example', 'GET b.example /'];
  const closed = ['admin.a.example', 'DELETE a.example /', 'PUT b.example /', 'GET c.example /'];
  expect([...open, ...closed].filter((text) => allows({ rules }, text))).toEqual(open);
  expect(allows({ rules, hosts: [] }, 'a.example')).toBe(false);
  expect(allows({ rules, hosts: ['d.example'] }, 'd.example')).toBe(false);
});

test.each(
  Object.entries({
    loopback: '127.0.0.1 127.9.9.9 0.0.0.0 :: ::1 ::ffff:127.0.0.1 [::ffff:7f00:1]',
    'link-local': '169.254.169.254 fe80::1%eth0 fd00:ec2::254 64:ff9b::a9fe:a9fe 100.100.100.200',
    private: '10.0.0.1 172.31.255.255 192.168.1.1 100.64.0.1 fd12::1 255.255.255.255',
    public: '172.32.0.1 203.0.113.7 2001:db8::1 64:ff9b::cb00:7107',
  }),
)('these are %s addresses: %s', (reach, addresses) => {
  expect(new Set(addresses.split(' ').map(reachOf))).toEqual(new Set([reach]));
});

test('a metadata service is known by its address or name', () => {
  const names = ['169.254.169.254', 'metadata', 'metadata.google.internal'];
  expect([...names, 'metadata.example', '10.0.0.1'].filter(isMetadataService)).toEqual(names);
});

test('a public name leads to a local address only where a rule names that', () => {
  const leads = (facts, name, address, registries = []) =>
    mayLeadTo(allowancesOf(callOf(facts), registries), { name, port: 443 }, address);
  const named = (...programHosts) => ({ hosts: [], programHosts });
  const anyHost = { rules: [{ allow: ['request'], host: ['*'] }] };
  for (const address of ['127.0.0.1', '10.0.0.1', '169.254.169.254']) {
    expect(leads(named('a.example'), 'a.example', address)).toBe(false);
    expect(leads(named('a.example', `${address}:81`), 'a.example', address)).toBe(false);
    expect(leads(named('a.example', address), 'a.example', address)).toBe(true);
    expect(leads(named('nas.lan'), 'nas.lan', address)).toBe(true);
    for (const name of ['a.example', 'nas.lan', address]) expect(leads(anyHost, name, address)).toBe(false);
    expect(leads({}, 'a.example', address, [{ name: 'a.example', port: 443 }])).toBe(address === '10.0.0.1');
  }
  expect(leads(anyHost, 'a.example', '203.0.113.7')).toBe(true);
});

test.each([
  '',
  'a@b.example',
  'a.example:0',
  'a.example:65536',
  'a.example/b',
  'a%2eb',
  '*.a.example',
  '[x]',
])('"%s" is no target', (text) => expect(readTarget(text, 80)).toBeUndefined());

const TABLE = readRegistryTable(readFileSync('policies/registries.yaml', 'utf8'));

function registries(program, files = {}, variables = {}) {
  const found = registriesOf(TABLE, callOf({ effects: [{ does: 'run', program }], files }), variables);
  return { ...found, targets: found.targets.map(({ name, port }) => `${name}:${port}`) };
}

test("a package program gets the user's registry, or else the default", () => {
  expect(registries('make').targets).toEqual([]);
  expect(registries('pip3.12').targets).toEqual(['pypi.org:443', 'files.pythonhosted.org:443']);
  expect(registries('pip', {}, { PIP_INDEX_URL: 'http://u:p@a.example:81/simple' }).targets).toEqual([
    'a.example:81',
  ]);
  const conf =
    '[global]\n# index-url = https://old.example\nextra-index-url =\n  https://a.example\n  https://b.example\nproxy = http://c.example';
  expect(registries('pip', { '/etc/pip.conf': conf }).targets.slice(2)).toEqual([
    'a.example:443',
    'b.example:443',
  ]);
  const cargo = '[source.mirror]\nregistry = "sparse+https://a.example/index/"';
  expect(registries('cargo', { '/home/a/.cargo/config.toml': cargo }).targets).toContain('a.example:443');
  expect(registries('go', {}, { GOPROXY: 'https://a.example,direct' }).targets).toContain('a.example:443');
});

test('a hidden file passes on its addresses and no secret, and a file in the workdir counts for nothing', () => {
  const npmrc =
    'registry=https://u:p@a.example/\n@my-co:registry=https://b.example/\n//a.example/:_authToken=fixture';
  expect(registries('npm', { '/home/a/.npmrc': npmrc })).toEqual({
    targets: ['a.example:443', 'b.example:443'],
    variables: {
      NPM_CONFIG_REGISTRY: 'https://a.example/',
      'NPM_CONFIG_@MY_CO:REGISTRY': 'https://b.example/',
    },
  });
  const inWorkdir = registries(
    'npm',
    { '/home/a/shop/rc': npmrc },
    { NPM_CONFIG_USERCONFIG: '/home/a/shop/rc' },
  );
  expect(inWorkdir.targets).toEqual(registries('npm').targets);
});
