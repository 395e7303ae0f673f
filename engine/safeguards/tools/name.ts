// Splits a tool's name, however a host spells it, into its service and the rest.
import { wordsOf } from '../../catalog/classify.ts';
import { words } from '../../catalog/vocabulary.ts';
import { SPELLINGS } from './vocabulary.ts';

export interface ToolName {
  /** Empty for a tool that names no server or app. */
  service: string[];
  rest: string[];
}

const LONGEST_NAME = 200;
/** Words that hosts and authors put around a service's name. */
const PACKAGING = words('mcp connectors server plugin api tool tools toolkit official');

/** `GitHub` and `s3` stay one word each. */
export function wordsIn(name: string): string[] {
  return wordsOf(name.slice(0, LONGEST_NAME)).reduce<string[]>((all, word) => {
    const joined = `${all.at(-1)}${word}`;
    return SPELLINGS.has(joined) ? all.with(-1, joined) : [...all, word];
  }, []);
}

function split(name: string): [service: string, rest: string] {
  const parts = name.split(/__|[.:/]/).filter((part) => !/^(?:mcp|connectors|)$/i.test(part));
  if (parts.length > 1) return [parts[0] ?? '', parts.slice(1).join('_')];
  // With single underscores, nothing marks the end of the server's name but that of its first word.
  const [, service = '', rest = name] = /^mcp[_-]([^_]+)_(.+)$/i.exec(name) ?? [];
  return [service, rest];
}

export function readToolName(tool: string): ToolName {
  const [server, own] = split(tool.slice(0, LONGEST_NAME).replace(/@v?\d[\w.+-]*$/, ''));
  // A server that an account brings is named `VENDOR_ai_SERVICE`.
  const named = wordsIn(server.replace(/^[a-z]+_ai_(?=[A-Z])/, ''));
  const service = [...new Set(named)].filter((word) => !PACKAGING.has(word));
  const rest = wordsIn(own);
  const start = rest.findIndex((word) => !service.includes(word) && !word.endsWith('ctl'));
  return { service, rest: start > 0 ? rest.slice(start) : rest };
}
