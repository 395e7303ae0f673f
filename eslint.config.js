import js from '@eslint/js';
import reactHooks from 'eslint-plugin-react-hooks';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

const TESTS = ['**/*.test.ts', '**/*.test.tsx', 'test/**'];

/** Each handles a format, a file name or a variable that belongs to a host, so it may say whose. */
const HOST_FORMATS = [
  'engine/mandate/secret-paths.ts',
  'engine/effects/patch.ts',
  'engine/mandate/format.ts',
  'engine/confinement/obeyed.ts',
  'engine/effects/strict/syntax.ts',
];
const HOST_NAMES = ['hermes', 'claude', 'codex', 'gemini', 'opencode'];
const PASS_IT_IN = 'The engine is pure: pass it in.';
const IMPURE_SYNTAX = [
  'NewExpression[callee.name="Date"][arguments.length=0]',
  'MemberExpression[object.name="Date"][property.name="now"]',
  'MemberExpression[object.name="Math"][property.name="random"]',
  'ImportDeclaration[source.value="node:crypto"] > :not(Literal, [imported.name="hash"])',
  'MemberExpression[object.name="posix"][property.name=/^(resolve|relative)$/]',
  'Program > VariableDeclaration[kind="let"]',
  'AwaitExpression',
].map((selector) => ({ selector, message: PASS_IT_IN }));

export default defineConfig(
  { ignores: ['dist', 'dist.*', 'release', 'test-results'] },
  js.configs.recommended,
  typescript.configs.strict,
  {
    languageOptions: { globals: globals.node },
    rules: {
      eqeqeq: ['error', 'always', { null: 'ignore' }],
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }],
    },
  },
  {
    files: ['**/*.ts', '**/*.tsx'],
    ignores: TESTS,
    rules: { '@typescript-eslint/consistent-type-imports': 'error' },
  },
  { files: TESTS, rules: { '@typescript-eslint/no-non-null-assertion': 'off' } },
  {
    files: TESTS,
    rules: {
      'no-restricted-syntax': [
        'error',
        {
          selector:
            'ExpressionStatement > CallExpression[callee.object.name="fc"][callee.property.name="assert"]',
          message: 'Await it, or a counterexample fails nothing.',
        },
      ],
    },
  },
  {
    files: ['main/**'],
    ignores: [...TESTS, 'main/clients/cli/standard-input.ts'],
    rules: {
      'no-restricted-properties': [
        'error',
        {
          object: 'process',
          property: 'stdin',
          message: 'Use standardInput(): Electron on Windows gives an ended stream here.',
        },
      ],
    },
  },
  // What the engine may import is in .dependency-cruiser.js.
  {
    files: ['engine/**'],
    ignores: TESTS,
    rules: {
      'no-restricted-globals': [
        'error',
        ...[
          'process',
          'performance',
          'console',
          'crypto',
          'fetch',
          'globalThis',
          'setTimeout',
          'setInterval',
          'setImmediate',
        ].map((name) => ({ name, message: PASS_IT_IN })),
      ],
      'no-restricted-syntax': ['error', ...IMPURE_SYNTAX],
    },
  },
  {
    files: ['engine/**'],
    ignores: [...TESTS, ...HOST_FORMATS],
    rules: {
      'no-warning-comments': ['error', { terms: HOST_NAMES, location: 'anywhere' }],
      'no-restricted-syntax': [
        'error',
        ...IMPURE_SYNTAX,
        ...['name', 'raw', 'value.raw'].map((text) => ({
          selector: `[${text}=/${HOST_NAMES.join('|')}/i]`,
          message: "What is particular to a host belongs in that host's adapter.",
        })),
      ],
    },
  },
  { files: ['renderer/**'], extends: [reactHooks.configs.flat.recommended] },
);
