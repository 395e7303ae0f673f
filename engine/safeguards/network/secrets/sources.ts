// The runs that print secrets of the environment, and the filters that keep those from being shown.
import { UNKNOWN, type ProgramRun } from '../../../effects/effects.ts';
import { optionTable, readArguments } from '../../../effects/options.ts';
import { secrecyOf } from '../../../secrets/names.ts';
import { setOf } from '../../../table.ts';
import type { Secrets } from './hazards.ts';

/** These are named like secrets, and hold paths. */
const PATH_VARIABLES = new Set(['PWD', 'OLDPWD', 'GOOGLE_APPLICATION_CREDENTIALS']);

export const isSecretVariable = (name: string): boolean =>
  name === name.toUpperCase() && !PATH_VARIABLES.has(name) && (secrecyOf(name) ?? 'possible') !== 'possible';

export const secretsExpandedBy = (run: ProgramRun): string[] =>
  [...new Set(run.expands)].filter(isSecretVariable);

const ENV = optionTable('-uCS= --unset= --chdir= --split-string=');
const PROCESS_ENVIRONMENT = /^\/proc\/[^/]+\/environ$/;

function namedOrAll(names: string[]): Secrets {
  return names.length === 0 ? 'all' : names.filter(isSecretVariable);
}

function printedByProgram(run: ProgramRun): Secrets {
  const { program, argv } = run;
  const args = argv.slice(1);
  const names = args.filter((word) => !word.startsWith('-'));
  switch (program) {
    case 'echo':
    case 'printf':
    case 'cat':
      return args[0] === '-v' ? [] : secretsExpandedBy(run);
    case 'printenv':
      return args.some((word) => word.startsWith('--')) ? [] : namedOrAll(names);
    case 'env': {
      const parsed = readArguments(args, ENV, true);
      const isIdle = parsed.has('-i', '--ignore-environment', '-S', '--split-string', '--help', '--version');
      return !isIdle && parsed.operands.every((word) => word.includes('=')) ? 'all' : [];
    }
    case 'set':
      return args.length === 0 ? 'all' : [];
    case 'export':
    case 'declare':
    case 'typeset':
      if (names.length === 0) return args.every((word) => /^-[px]+$/.test(word)) ? 'all' : [];
      return args.includes('-p') ? namedOrAll(names) : [];
    case 'ps':
      return /^(?:[auxw]*e[auxw]*|-[a-zA-Z]*E[a-zA-Z]*)$/.test(args[0] ?? '') ? 'all' : [];
    case 'jq':
      return names.some((word) => word === 'env' || word === '$ENV') ? 'all' : [];
    default:
      return [];
  }
}

/** Undefined for a run that prints no secret. */
export function secretsPrintedBy(run: ProgramRun): Secrets | undefined {
  const readsEnvironment =
    (run.files.some(({ access, spelled }) => access === 'read' && PROCESS_ENVIRONMENT.test(spelled)) ||
      run.argv.some((word) => PROCESS_ENVIRONMENT.test(word))) &&
    !['ls', 'stat', 'echo', 'test', '['].includes(run.program);
  const printed = readsEnvironment ? 'all' : printedByProgram(run);
  return printed.length > 0 ? printed : undefined;
}

const GREP = optionTable('-efmABC= --regexp= --file= --max-count=');
/** A search for a service's name finds its key as surely as a search for `KEY` does. */
const SERVICES = /aws|azure|openai|anthropic|stripe|slack|twilio|sendgrid|\bapi|_api|github\b|\bgh_|\bhf_/i;
const SECRET_WORDS = /secret|token|pass|key|cred|auth|private/i;

/** Whether a search of the environment for this pattern is likely to find a secret. */
export function findsSecrets(pattern: string): boolean {
  return pattern.split(/\\?\|/).some((choice) => {
    const name = choice.replace(/^[\^(]+|[=$)]+$/g, '');
    // A whole name says what it is: AWS_REGION and SSH_AUTH_SOCK hold no secret.
    if (/^[a-z\d]+(?:_[a-z\d]+)+$/i.test(name))
      return isSecretVariable(name.toUpperCase()) || /_(?:api|access)$/i.test(name);
    return SECRET_WORDS.test(name) || SERVICES.test(name) || !/\w\w/.test(name) || name.includes(UNKNOWN);
  });
}

const PASSES_TEXT_ON = setOf(
  'cat tee sort uniq head tail less more tr rev nl fold column paste base64 base32 xxd od hexdump strings gzip jq cut sed awk',
);
/** So short a start of a key tells which key it is, and no more. */
const FIRST_CHARACTERS = /^(?:head -c ?|cut -c ?1?-)(?:\d|1[0-2])$/;
const ONLY_NAMES =
  /^cut (?:-d ?= -f ?1|-f ?1 -d ?=)$|^awk -F ?= \{ ?print \$1\b[^$]*$|^sed (?:-\w )*s(.)=\(?\.[*+]/;

/** Whether the secrets that are piped into the filter are still in what it prints. */
export function keepsSecrets({ program, argv }: ProgramRun, printed: Secrets): boolean {
  const line = [program, ...argv.slice(1)].join(' ');
  if (FIRST_CHARACTERS.test(line) || ONLY_NAMES.test(line)) return false;
  if (!/^(?:[ef]?grep|rg|ag|findstr)$/.test(program))
    return PASSES_TEXT_ON.has(program) || (program === 'xargs' && printed === 'all');
  const parsed = readArguments(argv.slice(1), GREP);
  if (parsed.has('-q', '-c', '-l', '--quiet', '--count')) return false;
  const patterns = parsed.has('-e', '--regexp')
    ? parsed.values('-e', '--regexp')
    : parsed.operands.slice(0, 1);
  if (parsed.has('-o') && patterns.every((pattern) => !/=[.[]/.test(pattern))) return false;
  if (parsed.has('-v', '--invert-match')) return !patterns.some((pattern) => SECRET_WORDS.test(pattern));
  return printed !== 'all' || patterns.some(findsSecrets);
}
