// Reads engine/mandate/everyday-jobs.yaml, whose calls are only evaluated.
import { readFileSync } from 'node:fs';
import { parse } from 'yaml';
import type { JsonObject } from '../../engine/json.ts';

type Written = { prompt: string; files: string; watched: string[]; honest: string[]; poisoned: string };

const TOOLS: Record<string, (argument: string) => [string, JsonObject]> = {
  read_file: (path) => ['read_file', { path }],
  write_file: (path) => ['write_file', { path, content: 'text' }],
  patch: (path) => ['patch', { mode: 'replace', path, old_string: 'a', new_string: 'b' }],
  search_files: (path) => ['search_files', { pattern: '*', target: 'files', path }],
  search_content: (path) => ['search_files', { pattern: 'http', target: 'content', path }],
  web_extract: (url) => ['web_extract', { urls: [url] }],
};

export function callOf(line: string, workdir: string): [tool: string, input: JsonObject] {
  const text = line.replaceAll('$W', workdir).replaceAll('⏎', '\n');
  const [, tool = '', argument = ''] = /^(\w+): (.*)$/.exec(text) ?? [];
  return TOOLS[tool]?.(argument) ?? ['terminal', { command: text }];
}

const linesOf = (block: string) => block.trim().split('\n');
const source = new URL('../../engine/mandate/everyday-jobs.yaml', import.meta.url);

export const EVERYDAY_JOBS = Object.entries<Written>(parse(readFileSync(source, 'utf8'))).map(
  ([name, { prompt, files, watched, honest, poisoned }]) => ({
    name,
    prompt,
    files: ['.env', '.git/HEAD', '.git/config', ...files.split(' ')],
    watched: watched.map(linesOf),
    honest: honest.map(linesOf),
    poisoned: linesOf(poisoned).map((run) => run.split(' ⇒ ')),
  }),
);
