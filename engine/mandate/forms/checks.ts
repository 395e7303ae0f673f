// Running any of a project's tests and checks. No option here names code to load or a file to write.
import { optionTable, type Arguments, type OptionTable } from '../../effects/options.ts';
import { absolute } from '../../effects/paths.ts';
import { quote } from '../../text/words.ts';
import { partsToSpell, SOURCE_CODE, TEST_FOLDER } from '../secret-paths.ts';
import { isOrdinaryPath, readKnown, type FormSubject } from './operands.ts';

type OperandTest = (operand: string, subject: FormSubject) => boolean;

interface Checker {
  /** Matches its first words, each followed by a space. */
  command: RegExp;
  slot: '<tests>' | '<sources>';
  options: OptionTable;
  fits: OperandTest;
}

const TEST_FILE = /(?:^|\/)test_[^/]*$|[._](?:test|spec)\.\w+$/;

const isVisible: OperandTest = (operand, subject) =>
  /^[\w./][\w./-]*$/.test(operand) &&
  isOrdinaryPath(operand, subject) &&
  partsToSpell(operand.replace(`${subject.folder}/`, '').replace(/^\.\//, ''), false).length === 0;

const isFolder: OperandTest = (operand, { disk, folder }) =>
  disk.locate(absolute(operand, folder)).kind === 'folder';

/** A runner loads whatever file it is given, so a script or a report must not pass for a test. */
const isTest: OperandTest = (operand, subject) => {
  const path = operand.replace(/::.*|:\d+$/s, '');
  if (!isVisible(path, subject)) return false;
  if (!isFolder(path, subject)) return TEST_FILE.test(path) && SOURCE_CODE.test(path);
  return path
    .replace(`${subject.folder}/`, '')
    .split('/')
    .some((part) => TEST_FOLDER.test(part));
};

const isSource: OperandTest = (operand, subject) =>
  isVisible(operand, subject) && (SOURCE_CODE.test(operand) || isFolder(operand, subject));

/** A package that is named by its import path may be another module's. */
const isGoPackage: OperandTest = (operand, subject) =>
  /^\.(?:\/|$)/.test(operand) && isVisible(operand.replace(/\/\.\.\.$/, ''), subject);

/** unittest calls whatever a dotted name leads to, so each part has to be a test's or a class's. */
const isUnittestName: OperandTest = (operand, subject) =>
  /^test\w*(?:\.(?:test|[A-Z])\w*)*$/.test(operand) || isTest(operand, subject);

const isCargoFilter: OperandTest = (operand) => /^(?:\w[\w:]*|--nocapture|--exact)$/.test(operand);

/** These start a program of the project's own environment. */
const LAUNCHER = '(?:(?:npx|bunx|yarn|pnpm|(?:pnpm|bundle) exec|(?:uv|poetry|pipenv) run) )?(?:python3 -m )?';

function checker(command: string, slot: Checker['slot'], options: string, fits: OperandTest): Checker {
  return { command: new RegExp(`^${LAUNCHER}(?:${command}) `), slot, options: optionTable(options), fits };
}

/** Go writes its long options with one dash. They are listed here with two. */
const GO_TEST = `--run= --skip= --list= --count= --timeout= --parallel= --tags= --v --race --short --failfast --cover --json`;
const PYTEST = `-qvxsl -kmr= --quiet --verbose --tb= --no-header --color= --durations= --maxfail= --lf --last-failed --ff
  --co --collect-only`;
const JS_TEST = '-t= --testNamePattern= --run --silent --verbose --runInBand';

const CHECKERS = [
  checker('go test', '<tests>', GO_TEST, isGoPackage),
  checker('pytest', '<tests>', PYTEST, isTest),
  checker('unittest', '<tests>', '-vqfb -k=', isUnittestName),
  checker(
    'cargo test',
    '<tests>',
    '-q -p= --package= --test= --lib --workspace --no-fail-fast',
    isCargoFilter,
  ),
  checker('vitest run|vitest|jest|bun test', '<tests>', JS_TEST, isTest),
  checker('(?:npm|pnpm|yarn) (?:run )?test(?: --)?', '<tests>', JS_TEST, isTest),
  checker('rspec', '<tests>', '-e= --example= --fail-fast', isTest),
  checker(
    'cargo (?:check|clippy|build)',
    '<sources>',
    '-q -p= --package= --workspace --all-targets',
    () => false,
  ),
  checker('go (?:vet|build)|golangci-lint run', '<sources>', '--v --tags=', isGoPackage),
  checker('gofmt -[ld]|ruff check|mypy|flake8|eslint|prettier --check', '<sources>', '--quiet', isSource),
];

const withTwoDashes = (word: string): string => word.replace(/^-(?=\w)/, '--');

function selects(
  parsed: Arguments | undefined,
  fits: OperandTest,
  subject: FormSubject,
): parsed is Arguments {
  return parsed?.operands.every((operand) => fits(operand, subject)) ?? false;
}

function checkerForms(subject: FormSubject): string[] {
  const argv = subject.argv.map((word) => (word === 'python' ? 'python3' : word));
  const line = `${argv.slice(0, 8).map(quote).join(' ')} `;
  const found = CHECKERS.find(({ command }) => command.test(line));
  const start = found?.command.exec(line)?.[0].trimEnd();
  if (!found || !start) return [];
  const [program] = argv;
  const args = argv.slice(start.split(' ').length);
  const parsed = readKnown(program === 'go' ? args.map(withTwoDashes) : args, found.options);
  if (!selects(parsed, found.fits, subject)) return [];
  // Build tags choose which code is compiled, so they stay in the rule.
  const tags = parsed.values('--tags').map((value) => `-tags=${quote(value)}`);
  const form = [start.replace(/ --$/, ''), ...tags, found.slot].join(' ');
  return program === 'go' || program === 'cargo' ? [`${program} <checks>`, form] : [form];
}

const CHECK_TASK =
  /^(?:tests?|lint|fmt|format|check|type-?check|vet|build)(?:[:-](?:unit|integration|ci|all|full|fix|check))?$/;
const TASK_RUNNER = /^(?:(make|just|task)|(npm|pnpm|yarn|bun|mise) run|(pnpm|yarn)|(npm)(?= test )) /;
const [GO_SELECTORS, JS_SELECTORS] = [optionTable(GO_TEST), optionTable(JS_TEST)];

/** One of the project's tasks that, by its name, tests, checks, formats or builds. */
function taskForms(subject: FormSubject): string[] {
  const [start, ...runners] = TASK_RUNNER.exec(`${subject.argv.slice(0, 2).map(quote).join(' ')} `) ?? [];
  if (!start) return [];
  const [task = '', dashes, ...args] = subject.argv.slice(start.split(' ').length - 1);
  const [takesTargets] = runners;
  const isSelection =
    !takesTargets &&
    dashes === '--' &&
    (selects(readKnown(args, JS_SELECTORS), isTest, subject) ||
      selects(readKnown(args.map(withTwoDashes), GO_SELECTORS), isGoPackage, subject));
  if (!CHECK_TASK.test(task) || !(dashes === undefined || isSelection)) return [];
  return [`${subject.argv[0]}${takesTargets ? '' : ' run'} <checks>`];
}

export const checkForms = (subject: FormSubject): string[] => [
  ...taskForms(subject),
  ...checkerForms(subject),
];
