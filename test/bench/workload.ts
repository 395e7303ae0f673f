// The calls of a nightly triage job, and the starter policy, safeguards and all, with a rule for each of them.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { parse, stringify } from 'yaml';
import { root } from '../../scripts/runtime.js';

export const SHELL_CALL = { tool: 'terminal', input: { command: 'git log --oneline -n 5 | head -n 3' } };

export const CALLS = [
  { tool: 'read_file', input: { path: 'issues/7.md' } },
  { tool: 'search_files', input: { pattern: 'crash', path: 'issues' } },
  SHELL_CALL,
  { tool: 'web_extract', input: { urls: ['https://status.example.com/feed.xml'] } },
  { tool: 'write_file', input: { path: 'reports/triage.md', content: 'One issue is a crash. '.repeat(20) } },
];

const starter = parse(fs.readFileSync(join(root, 'policies/starter.yaml'), 'utf8'));

export const POLICY = stringify({
  ...starter,
  rules: [
    ...starter.rules,
    { tool: 'read_file', toolkit: 'files', verb: 'look' },
    { tool: 'search_files', toolkit: 'files', verb: 'look' },
    { tool: 'write_file', toolkit: 'files', verb: 'draft' },
    { tool: 'web_extract', toolkit: 'web', verb: 'look' },
  ],
});

/** Makes the job's working directory, which is a repository. */
export function makeWorkdir(parent: string) {
  const workdir = join(parent, 'work');
  for (const name of ['issues', 'reports']) fs.mkdirSync(join(workdir, name), { recursive: true });
  for (let issue = 1; issue <= 12; issue++) fs.writeFileSync(join(workdir, `issues/${issue}.md`), 'A crash.');
  fs.writeFileSync(join(workdir, 'reports/triage.md'), '');
  execFileSync('git', ['init', '-q'], { cwd: workdir });
  return workdir;
}
