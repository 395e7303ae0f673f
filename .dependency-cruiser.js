// Holds the layers of docs/architecture.md. Imports of types count like any other.
const SOURCE = '^(engine|floor|main|renderer|verifier)/';

/** Files in `from` may import their own folder and `others`, and nothing else of the project's. */
const layer = (name, from, others) => ({
  name,
  severity: 'error',
  from: { path: `^(${from})/` },
  to: { path: SOURCE, pathNot: ['^$1/', ...others.map((folder) => `^${folder}/`)] },
});
const BELOW_FEATURES = ['main/gate', 'main/protocol', 'main/system', 'engine'];

export default {
  forbidden: [
    { name: 'no-circle', severity: 'error', from: {}, to: { circular: true } },
    layer('engine', 'engine', []),
    layer('system', 'main/system', ['engine']),
    layer('protocol', 'main/protocol', ['engine']),
    layer('verifier', 'verifier', ['engine']),
    layer('gate', 'main/gate', BELOW_FEATURES),
    layer('features', 'main/features/[^/]+', [...BELOW_FEATURES, 'verifier']),
    layer('hosts', 'main/hosts/[^/]+', [...BELOW_FEATURES, 'main/hosts/common']),
    layer('clients', 'main/clients', ['main/protocol', 'main/system', 'floor', 'verifier']),
    layer('renderer', 'renderer', ['main/protocol', 'floor']),
    layer('floor', 'floor', ['main/protocol']),
    {
      name: 'only-the-wiring-knows-every-part',
      severity: 'error',
      from: { pathNot: ['^main/[^/]+$', '^main/gate/open-store\\.ts$'] },
      to: { path: '^main/gate/core\\.ts$' },
    },
    {
      name: 'engine-is-pure',
      severity: 'error',
      from: { path: '^engine/' },
      to: { dependencyTypes: ['core'], pathNot: '^(node:)?(path|util|crypto)(/|$)' },
    },
    {
      name: 'only-the-gate-stores',
      severity: 'error',
      from: { pathNot: '^main/(gate|features|hosts)/' },
      to: { path: 'node_modules/(better-sqlite3|keytar)/' },
    },
    {
      name: 'runs-in-a-page',
      severity: 'error',
      from: { path: '^(renderer|floor|main/protocol)/' },
      to: { dependencyTypes: ['core'] },
    },
    {
      name: 'only-the-desktop-uses-electron',
      severity: 'error',
      from: { pathNot: '^main/clients/desktop/' },
      to: { path: 'node_modules/electron/' },
    },
  ],
  options: {
    tsPreCompilationDeps: true,
    doNotFollow: 'node_modules',
    exclude: '\\.test\\.tsx?$',
  },
};
