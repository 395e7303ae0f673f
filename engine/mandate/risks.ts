// What the founder should know about a rule before approving it, whether it was learned, edited or imported.
import { getDomain } from 'tldts';
import { splitWords } from '../text/words.ts';
import { isArcadeName } from '../tool-name.ts';
import { GIT_OVERVIEW, isInterpreter, readOptionRule, STEERING_VARIABLE } from './command-rules.ts';
import { slotIn } from './forms/forms.ts';
import { readHostRule } from './host-rules.ts';
import { changesFiles, type Mandate, type PathFamily, type RuleName } from './mandate.ts';
import { INERT_NAME, isSecretPath, partsToSpell, SOURCE_CODE } from './secret-paths.ts';

const TOOL_RISKS: [RegExp, string][] = [
  [
    /^(?:execute_code|browser_exec|browser_cdp|browser_console|computer_use)$/,
    'Can run code that cannot be checked.',
  ],
  [/^browser_(?:click|type|press)$/, 'Can follow links and send forms to any host.'],
  [/^(?:cronjob|cronjob_manage|kanban_create)$/, 'Can start work that this mandate does not bind.'],
  [/^(?:memory|skill_manage)$/, 'Can change what later runs and chats believe.'],
];

function toolRisk(tool: string): string | undefined {
  const runsOnServer = isArcadeName(tool) || tool.includes('__');
  if (runsOnServer) return 'Allowed by name, with any arguments that the role allows.';
  return TOOL_RISKS.find(([name]) => name.test(tool))?.[1];
}

const MAY_BE_RUN = /(?:\*|\.(?:sh|py|[cm]?js|ts|rb|pl|ps1|bat|ya?ml|toml))$/;
const WHOLE_TREE = /^(?:~|\/|~\/|\/[^/]+\/|(?:\.\.?\/)+)?\*\*(?:\/\*)?$/;
const OUTSIDE = /^[/~]|(?:^|\/)\.\.(?:\/|$)/;

function pathRisk(family: PathFamily, text: string): string | undefined {
  const changes = changesFiles(family);
  if (isSecretPath(text)) return 'Names what looks like a credential.';
  if (family === 'upload') return 'Lets these files leave the machine.';
  if (family === 'list') return undefined;
  if (WHOLE_TREE.test(text)) return 'Covers a whole tree of files.';
  if (family === 'delete') return 'Lets the job delete files.';
  if (family === 'read' && text === '.')
    return 'Allows listing the workdir. It no longer allows searching all of its contents.';
  if (changes && partsToSpell(text, true).length > 0)
    return 'Changes a hidden file, or one that agents and build tools obey.';
  if (changes && (MAY_BE_RUN.test(text) || SOURCE_CODE.test(text)) && !INERT_NAME.test(text))
    return 'Can write files that may later be run.';
  return OUTSIDE.test(text) && (changes || text.includes('*')) ? 'Reaches outside the workdir.' : undefined;
}

const DESTRUCTIVE =
  /^(?:sudo|ssh|scp|rsync|dd|chmod|chown|kill|pkill|nc|docker|kubectl|terraform|git (?:push|reset|clean)|npm publish)\b/;
/** The commands whose options the analysis knows, so that their operands are checked as paths and requests. */
const HAS_TABLE =
  /^(?:git (?:log|show|diff|status|shortlog|rev-list|rev-parse|describe|ls-files|branch|tag)|e?grep|rg|cat|ls|head|tail|wc|sort|uniq|cut|tr|find|sed|jq|date|echo|mkdir|cp|tee|touch|du|df|stat|curl|wget)$/;

function commandRisk(text: string): string | undefined {
  if (text === GIT_OVERVIEW) return undefined;
  if (text.startsWith('=')) return 'Cannot be analysed, and is allowed exactly as it was written.';
  if (text.startsWith('$ ')) {
    const slotRisk = slotIn(text)?.risk;
    if (slotRisk) return slotRisk;
    const line = text.slice(2).replace(/^cd .*? && /, '');
    const words = splitWords(line) ?? [];
    if (words.some((word) => STEERING_VARIABLE.test(word)))
      return 'Sets a variable that decides which code runs.';
    if (words.some((word) => /[./]/.test(word) && isSecretPath(word.replace(/^.*=/, ''))))
      return 'Hands a credential file to a program.';
    return DESTRUCTIVE.test(line) ? 'Can change things beyond the files that are checked.' : undefined;
  }
  const { words, anyWords, flags } = readOptionRule(text);
  const [program = ''] = words;
  if (anyWords || flags.includes('-*')) return 'Allows any arguments or options.';
  if (flags.some((flag) => STEERING_VARIABLE.test(flag)))
    return 'Sets a variable that decides which code runs. Only a rule with its value allows that.';
  if (/^(?:rm|mv|rmdir|unlink)$/.test(program)) return 'Lets the job delete whatever it may write.';
  if (isInterpreter(program) && words.length === 1)
    return 'Names no script or module, so only unittest and pytest pass.';
  if (program === 'curl' || program === 'wget') {
    if (flags.some((flag) => /^(?:-[dFTX]|--(?:data|form|upload|request|json|post).*)$/.test(flag))) {
      return 'Sending data now needs a request rule, and a file an upload rule.';
    }
    if (flags.some((flag) => /^(?:-[HxK]|--(?:header|proxy|config|resolve))$/.test(flag)))
      return 'Allows any value for an option that can reroute a request.';
    return flags.some((flag) => /^(?:-[Lk]|--location|--insecure)$/.test(flag))
      ? 'Can be led to another host.'
      : undefined;
  }
  return HAS_TABLE.test(words.join(' '))
    ? undefined
    : 'Does not pin the values of its options, and allows no other operands.';
}

function hostRisk(text: string): string | undefined {
  const rule = readHostRule(text);
  if (!rule) return undefined;
  if (rule.host.startsWith('*.')) {
    const isShared = getDomain(rule.host.slice(2), { allowPrivateDomains: true }) === null;
    return isShared ? 'Anyone can register a host that this allows.' : 'Allows every subdomain.';
  }
  if (rule.method === 'CONNECT' && rule.host.startsWith('tls://')) return undefined;
  if (rule.method !== 'GET' && rule.method !== 'HEAD') return 'Sends data to this host.';
  return rule.path === '/**'
    ? 'Allows reading any page of this host, with any query. It allows no other method.'
    : undefined;
}

function programWriteRisk(text: string): string | undefined {
  if (isSecretPath(text) || WHOLE_TREE.test(text)) return pathRisk('write', text);
  return OUTSIDE.test(text) ? 'Lets any program of the job change files outside the workdir.' : undefined;
}

function programHostRisk(text: string): string | undefined {
  return text.startsWith('*.') ? hostRisk(text) : 'Any program of the job can send anything to this host.';
}

/** One sentence, or nothing for an ordinary rule. */
export function riskOf({ family, text }: RuleName): string | undefined {
  if (family === 'tools') return toolRisk(text);
  if (family === 'commands') return commandRisk(text);
  if (family === 'program_writes') return programWriteRisk(text);
  if (family === 'program_hosts') return programHostRisk(text);
  return family === 'hosts' ? hostRisk(text) : pathRisk(family, text);
}

/** Risks of the mandate as a whole. */
export function warningsOf({ workdir, observedRuns, maxWritesPerRun }: Mandate): string[] {
  return [
    ...(observedRuns < 3 ? ['It was learned from fewer than 3 runs, so it may block honest work.'] : []),
    ...(workdir === '' ? ['It names no workdir, so its paths start from wherever the job does.'] : []),
    ...(maxWritesPerRun === null ? ['It does not limit how many files a run may change.'] : []),
  ];
}
