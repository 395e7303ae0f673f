// The rule with which earlier starter policies looked for publishing. It matches text, so it asks about commit messages too.
import { isDeepStrictEqual } from 'node:util';
import { isObject } from '../json.ts';

const COMMANDS = `git push, git -* push, gh pr create, gh pr merge, gh pr comment, gh issue create, gh issue comment,
  gh release create, gh -* pr create, gh -* pr merge, gh -* release create, gh api *pulls/*/merge, npm publish,
  npm -* publish, bun publish, yarn publish, cargo publish, uv publish, twine upload, docker push, vercel*--prod,
  fly deploy, netlify deploy, wrangler deploy, terraform apply, terraform destroy, kubectl* apply, kubectl* delete`;
const OLD_GLOBS = new Set<unknown>(COMMANDS.split(/,\s+/).map((command) => `*${command}*`));
const OLD_RULE = { name: 'shell-publishes', tool: 'terminal', toolkit: 'shell', verb: 'ship' };

/** A rule to which the founder has added anything is their own, since no safeguard may cover the addition. */
export function isOldGlobRule(rule: unknown): boolean {
  const command = isObject(rule) && isObject(rule.input) ? rule.input.command : undefined;
  return (
    Array.isArray(command) &&
    command.every((glob) => OLD_GLOBS.has(glob)) &&
    isDeepStrictEqual(rule, { ...OLD_RULE, input: { command } })
  );
}
