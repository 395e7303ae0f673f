// Lists what was skipped and why, since Vitest's own summary gives only a count.
import type { Reporter, TestCase, TestModule, TestSuite, Vitest } from 'vitest/node';

const unmetNeedOf = (task: TestCase | TestSuite | TestModule): string | undefined =>
  task.meta().unmetNeed ?? (task.type === 'module' ? undefined : unmetNeedOf(task.parent));

export default class implements Reporter {
  #vitest!: Vitest;

  onInit(vitest: Vitest) {
    this.#vitest = vitest;
  }

  onTestRunEnd(modules: readonly TestModule[]) {
    const { config, logger } = this.#vitest;
    const skipped = modules.flatMap((module) => [...module.children.allTests('skipped')]);
    // With `-t`, every test that was not asked for counts as skipped too.
    const listed = config.testNamePattern ? skipped.filter(unmetNeedOf) : skipped;
    const reasonOf = (test: TestCase) => unmetNeedOf(test) ?? 'Its own condition, or a failed setup';
    for (const [reason, tests] of Map.groupBy(listed, reasonOf)) {
      logger.log(`Skipped ${tests.length}. ${reason}:`);
      for (const { module, fullName } of tests) logger.log(`  ${module.relativeModuleId} > ${fullName}`);
    }
  }
}
