// The lines of a confined command's output that may show what its sandbox refused. plugin/call.py picks the same ones.

const SANDBOX_ERROR =
  /read-only file system|EROFS|permission denied|EACCES|no such file|ENOENT|not permitted|resource busy|unreachable|name resolution|resolve host|EAI_AGAIN|ENOTFOUND/i;
const MOST_LINES = 20;
const LONGEST_LINE = 1000;

export function errorLines(output: string): string[] {
  const lines = new Set(output.split('\n').map((line) => line.slice(0, LONGEST_LINE)));
  return [...lines].filter((line) => SANDBOX_ERROR.test(line)).slice(0, MOST_LINES);
}
