// Newer Hermes cuts an MCP tool's name to 64 characters, and ends it with a hash of the whole name.
import { sha256 } from '../../../engine/hashes.ts';
import type { Policy } from '../../../engine/policy/policy.ts';
import { namedTools } from './reach.ts';

const CUT_NAME = /^(?<start>(?=.{55}_)mcp__(?<server>.+)__\w*)_(?<hash>[0-9a-f]{8})$/;
const LONGEST_NAME = 64;

/** The gateway's full name for a tool that the policy knows, or else `name` as it is. */
export function uncutName(policy: Policy, name: string): string {
  const { start, server, hash } = (name.length === LONGEST_NAME && CUT_NAME.exec(name)?.groups) || {};
  if (!start || !hash) return name;
  const whole = namedTools(policy)
    .map((tool) => `mcp__${server}__${tool.replace(/\W/g, '_')}`)
    .find((candidate) => candidate.startsWith(start) && sha256(candidate).startsWith(hash));
  return whole ?? name;
}
