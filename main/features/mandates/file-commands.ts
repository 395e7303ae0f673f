// Learning a mandate file from recorded calls, and checking calls against one. Neither stores anything or runs a tool.
import type { Disk } from '../../../engine/effects/disk.ts';
import { compileMandate } from '../../../engine/mandate/check.ts';
import { renderMandate, requireMandate } from '../../../engine/mandate/format.ts';
import type { Mandate } from '../../../engine/mandate/mandate.ts';
import { proposalFor } from '../../../engine/mandate/proposal.ts';
import type { RecordedCalls } from '../../../engine/mandate/recorded.ts';
import { warningsOf } from '../../../engine/mandate/risks.ts';
import { newRun, restoreRun, saveRun } from '../../../engine/mandate/run.ts';
import type { Machine } from '../../../engine/protection/machine.ts';
import type { Handlers } from '../../gate/command.ts';
import { bundledTables } from '../../gate/policy/bundled-tables.ts';

export function fileCommands(disk: Disk, machine: () => Machine, recorded: RecordedCalls) {
  /** One file comes with call after call, and parsing it takes far longer than checking a call. */
  let parsed: { text: string; mandate: Mandate } | undefined;

  return {
    'mandate.learn'({ calls, ...options }) {
      const observations = [...Map.groupBy(calls, ({ run }) => run)].flatMap(([run, ofRun]) => {
        const state = newRun(options.workdir);
        return ofRun.map((call) => ({ run, footprint: recorded.observe(call, state) }));
      });
      const learning = { ...options, disk, tables: bundledTables() };
      const { mandate, leftOut } = proposalFor(observations, learning, machine());
      const unlearned = leftOut.map((message) => `Seen but not learned: ${message}`);
      return { text: renderMandate(mandate), warnings: [...warningsOf(mandate), ...unlearned] };
    },
    'mandate.check'({ file, text, folder, call, run: saved }) {
      if (parsed?.text !== text) parsed = { text, mandate: requireMandate(file, text) };
      const compiled = compileMandate(parsed.mandate, disk, disk.spell(folder));
      const run = saved ? restoreRun(saved) : newRun(compiled.base.workdir);
      const found = call ? recorded.enforce(compiled, call, run) : [];
      const violations = found.map(({ family, subject, cause, message }) => ({
        family,
        subject,
        cause,
        message,
      }));
      return { violations, run: saveRun(run) };
    },
  } satisfies Handlers;
}
