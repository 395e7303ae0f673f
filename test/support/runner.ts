// Vitest can skip only from inside a test's own body. This lets `needs` skip from any helper or hook.
import { type RunnerTask, type RunnerTestSuite, TestRunner } from 'vitest';
import { UnmetNeed } from './needs.ts';

declare module 'vitest' {
  interface TaskMeta {
    unmetNeed?: string;
  }
}

function skipIfNeedIsUnmet(task: RunnerTask) {
  // Only the first error counts: later ones come from cleaning up what was never set up.
  const first = task.result?.errors?.[0];
  if (first?.name !== UnmetNeed.name) return;
  task.result = { ...task.result, state: 'skip', errors: undefined };
  task.meta.unmetNeed = first.message;
}

export default class extends TestRunner {
  override onAfterRunTask(task: RunnerTask) {
    skipIfNeedIsUnmet(task);
    super.onAfterRunTask(task);
  }

  override onAfterRunSuite(suite: RunnerTestSuite) {
    skipIfNeedIsUnmet(suite);
    return super.onAfterRunSuite(suite);
  }
}
