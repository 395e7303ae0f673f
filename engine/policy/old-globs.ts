// The rule with which the first starter policy looked for publishing. It matches text, so it asks about commit messages too.
import { isDeepStrictEqual } from 'node:util';

const OLD_GLOB_RULE = {
  name: 'shell-publishes',
  tool: 'terminal',
  toolkit: 'shell',
  verb: 'ship',
  input: {
    command: [
      '*git push*',
      '*git -* push*',
      ...['pr create', 'pr merge', 'pr comment', 'issue create', 'issue comment', 'release create'].map(
        (words) => `*gh ${words}*`,
      ),
      ...['npm', 'yarn', 'cargo', 'uv'].map((program) => `*${program} publish*`),
      '*twine upload*',
      '*docker push*',
      '*vercel*--prod*',
      ...['fly', 'netlify', 'wrangler'].map((program) => `*${program} deploy*`),
      '*terraform apply*',
      '*terraform destroy*',
      '*kubectl* apply*',
      '*kubectl* delete*',
    ],
  },
};

/** A rule that the founder has edited is their own, so only an exact copy counts. */
export const isOldGlobRule = (rule: unknown): boolean => isDeepStrictEqual(rule, OLD_GLOB_RULE);
