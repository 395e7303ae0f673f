import js from '@eslint/js';
import reactHooks from 'eslint-plugin-react-hooks';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

const TESTS = ['**/*.test.ts', '**/*.test.tsx', 'test/**'];

const forbid = (files, patterns, ignores = []) => ({
  files,
  ignores: [...TESTS, ...ignores],
  rules: { '@typescript-eslint/no-restricted-imports': ['error', { patterns }] },
});
const noElectron = { regex: '^electron$', message: 'Only main/desktop may use Electron.' };
const noRenderer = { regex: '/renderer/', message: 'Nothing imports the renderer.' };
const noMain = { regex: '/main/', message: 'Imports run one way: main → verifier, engine.' };
const engineOnly = [
  noElectron,
  noRenderer,
  noMain,
  { regex: '/verifier/|^node:(https?|net)$', message: 'The engine knows no HTTP.' },
];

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
    ignores: [...TESTS, 'main/cli/standard-input.ts'],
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
  { files: ['renderer/**'], extends: [reactHooks.configs.flat.recommended] },
  forbid(['engine/**'], engineOnly),
  forbid(
    ['engine/{policy,catalog,mandate,company,effects,floor,secrets,text}/**'],
    [
      ...engineOnly,
      { regex: '^node:(fs|os|child_process)|sqlite', message: 'This folder is pure: pass the disk in.' },
    ],
  ),
  forbid(['verifier/**'], [noElectron, noRenderer, noMain]),
  forbid(['main/**'], [noElectron, noRenderer], ['main/desktop/**']),
  forbid(['main/desktop/**'], [noRenderer]),
  forbid(
    ['renderer/**'],
    [
      { regex: '^(electron$|node:)', message: 'The renderer is sandboxed.' },
      { regex: '/main/desktop/contract', allowTypeImports: true, message: 'Import types only.' },
      { regex: '/main/(?!desktop/contract)|/verifier/', message: 'Use the IPC contract.' },
      {
        regex: '/engine/(?!text/|floor/|errors)',
        allowTypeImports: true,
        message: 'Only engine/text, engine/floor and engine/errors are pure view helpers.',
      },
    ],
  ),
);
