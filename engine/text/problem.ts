export interface Problem {
  line: number;
  message: string;
  suggestion?: string;
}

export function formatProblem(file: string, { line, message, suggestion }: Problem): string {
  return `${file}:${line}: ${message}${suggestion ? ` ${suggestion}` : ''}`;
}
