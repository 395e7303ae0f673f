// The calls of a nightly triage job, and a policy in which a rule governs each of them.
import fs from 'node:fs';
import { join } from 'node:path';
import { parse, stringify } from 'yaml';
import { root } from '../../scripts/runtime.js';

export const CALLS = [
  { tool: 'read_file', input: { path: 'issues/7.md' } },
  { tool: 'search_files', input: { pattern: 'crash', path: 'issues' } },
  { tool: 'terminal', input: { command: 'git log --oneline -n 5 | head -n 3' } },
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

/** Makes the job's working directory. */
export function makeWorkdir(parent: string) {
  const workdir = join(parent, 'work');
  for (const name of ['issues', 'reports']) fs.mkdirSync(join(workdir, name), { recursive: true });
  for (let issue = 1; issue <= 12; issue++) fs.writeFileSync(join(workdir, `issues/${issue}.md`), 'A crash.');
  fs.writeFileSync(join(workdir, 'reports/triage.md'), '');
  return workdir;
}
