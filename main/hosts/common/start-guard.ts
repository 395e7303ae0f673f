import type { Offence } from '../../../engine/effects/action.ts';
import type { HostGuard } from '../../../engine/protection/host-guard.ts';

interface StartRules {
  /** The names that the host's program, script or package goes by. */
  program: RegExp;
  /** Setting one of these for it moves or overrides its settings. */
  variable: RegExp;
  offence: Offence;
  /** What its arguments may do. Each is shown as a line of its own, with a line break before and after. */
  args: [RegExp, Offence][];
}

/** Guards the ways of starting a host without its hook. */
export function startGuard({ program, variable, offence, args }: StartRules): HostGuard['runOffences'] {
  return ({ variables }, names) =>
    names
      .filter(({ name }) => program.test(name))
      .flatMap((started) => {
        if (Object.keys(variables).some((name) => variable.test(name))) return [offence];
        const lines = `\n${started.args.map((word) => word.replaceAll('\n', ' ')).join('\n')}\n`;
        return args.flatMap(([pattern, found]) => (pattern.test(lines) ? [found] : []));
      });
}
