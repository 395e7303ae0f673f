// The syntax that the strict walk follows. Anything else is refused before the walk starts.
import { forEachChild, type HereDoc, type ParameterExpansionPart, type SyntaxNode } from 'unbash';
import { PLAIN_WORD } from '../../text/words.ts';
import { UNKNOWN_EXPANSION } from '../effects.ts';

/** Variables that the shell or common programs obey. Setting one that is already exported changes what they do. */
const OBEYED = new RegExp(
  String.raw`^(?:_|(?:BASH|ZSH|SHELL|HIST|COMP|PROMPT|OPT(?:IND|ARG|ERR)|LD_|DYLD_|LC_|XDG_|GIT|GH_|SSH|SSL|GPG|GNUPG|AWS_|AZURE_|GOOGLE_|CLOUDSDK_|DOCKER|KUBE|HELM|TF_|PG[A-Z]|MYSQL|PYTHON|PIP_|UV_|NODE|NPM_|npm_|YARN|PERL|RUBY|GEM_|BUNDLE|CARGO|RUST|JAVA|MAVEN|GRADLE|CURL|WGET|RIPGREP|GREP|LESS|MAKE|CONDA|VIRTUAL_|HERMES|CLAUDE|CODEX|GEMINI|OPENAI|ANTHROPIC|COUNTERSIGN|ARCADE)\w*|` +
    String.raw`\w*(?:PATH|HOME|PAGER|EDITOR|FLAGS|_PROXY|_proxy|_URL|_URI|_HOST|_ADDR|_ENDPOINT|_TOKEN|_CONFIG|_PROFILE|_OPTS|_OPTIONS|_ENV)|GO[A-Z]{2,}|` +
    String.raw`IFS|ENV|PS\d|(?:OLD)?PWD|E?UID|PPID|GROUPS|S?RANDOM|SECONDS|EPOCH\w+|LINENO|FUNC(?:NAME|NEST)|DIRSTACK|PIPESTATUS|\w+IGNORE|GLOBSORT|POSIXLY_CORRECT|TMOUT|TMPDIR|TZ|LANG|LANGUAGE|TERM|USER|LOGNAME|DISPLAY|DBUS\w+|VISUAL|BROWSER|CC|CXX|ZDOTDIR|(?:READ)?NULLCMD|` +
    // Zsh ties these to PATH and the like, or keeps them to itself.
    String.raw`(?:cd|f|man|module_)?path|argv|options|commands|functions|aliases)$`,
);
const NAME = /^[a-z_]\w*$/i;
/** These only look like the above: by custom they name what a command works on. */
const CUSTOMARY = /^(?:FILE|DIR|LOG|OUT|OUTPUT|REPORT|BACKUP|SRC|DEST)_?PATH$/;

/** Why the command may not set this variable for itself. */
export const doubtAboutSetting = (name: string): string | undefined =>
  !NAME.test(name) || (OBEYED.test(name) && !CUSTOMARY.test(name))
    ? `sets the variable ${name.replace(/\W/g, '?').slice(0, 40)}, which programs may obey`
    : undefined;

const TERM = String.raw`(?:0|[1-9]\d{0,8}|[a-z_]\w*|\$[a-z_]\w*(?= *[-+]))`;
/** Arithmetic that cannot fail. A failure would skip the rest of its line, and with it assignments and `cd`. */
const SAFE_ARITHMETIC = new RegExp(
  String.raw`^\$\(\( *${TERM}(?: *[-+*] *${TERM}| *[/%] *[1-9]\d{0,8})* *\)\)$`,
  'i',
);

function isPlainParameter({ parameter, index, prefix, operation }: ParameterExpansionPart): boolean {
  if (index || prefix === '!' || !/^(?:[a-z_]\w*|[\d@*?])$/i.test(parameter)) return false;
  if (!operation) return true;
  if (prefix || !NAME.test(parameter)) return false;
  switch (operation.type) {
    case 'Default':
      return operation.operator.endsWith('-') && /^[\w ./-]*$/.test(operation.operand.text);
    case 'Remove':
      return /^[\w.*?/:-]*$/.test(operation.operand.text);
    case 'Replace':
      return /^[\w .-]+\n[\w .-]*$/.test(`${operation.pattern.text}\n${operation.replacement.text}`);
    case 'Slice':
      return [operation.offset, operation.length].every((word) =>
        /^(?:0|[1-9]\d{0,3})$/.test(word?.text ?? '0'),
      );
    default:
      return operation.type === 'CaseModification' && !operation.operand;
  }
}

/**
 * Inside `$(…)`, Bash ends a here-document at a line that only starts with its delimiter. The Bash 3 of macOS ends the
 * substitution at the first `)` that it cannot pair, and reads the rest of the text as shell.
 */
function mayEndEarly({ body, delimiter }: HereDoc): boolean {
  if (
    body.text
      .split('\n')
      .some((line) => line.trimStart().startsWith(delimiter?.value ?? '') && line.includes(')'))
  )
    return true;
  let depth = 0;
  for (const { 0: token, index } of body.text.matchAll(
    /\\[^]|'[^']*'|"(?:\\[^]|[^"\\])*"|`[^`]*`|(?<!\S)#.*|[()]/g,
  )) {
    depth += token === '(' ? 1 : token === ')' ? -1 : 0;
    if (depth < 0) return /["`]|\$/.test(body.text.slice(index));
  }
  return false;
}

function doubtAboutNode(node: SyntaxNode, isSubstituted: boolean): string | undefined {
  switch (node.type) {
    case 'Function':
      return 'defines a function';
    case 'Select':
    case 'Coproc':
    case 'ArithmeticFor':
    case 'ArithmeticCommand':
      return 'uses arithmetic, select or coproc as a command';
    case 'ArithmeticExpansion':
      return SAFE_ARITHMETIC.test(node.text) ? undefined : UNKNOWN_EXPANSION;
    case 'ParameterExpansion':
      return isPlainParameter(node) ? undefined : UNKNOWN_EXPANSION;
    case 'CommandExpansion':
      return node.script && !node.text.startsWith('${') ? undefined : UNKNOWN_EXPANSION;
    case 'ProcessSubstitution':
      return node.script && node.operator === '<' ? undefined : UNKNOWN_EXPANSION;
    case 'ExtendedGlob':
      return UNKNOWN_EXPANSION;
    case 'Word':
    case 'DoubleQuoted':
    case 'HereDocBody': {
      // To Zsh, `$name:h` and `$name[1]` are parts of the value.
      const parts = node.parts ?? [];
      const isModified = parts.some(
        ({ type }, index) =>
          type === 'SimpleExpansion' && /^(?::[aAcehlPqQrsStugfFwW&]|\[)/.test(parts[index + 1]?.text ?? ''),
      );
      return isModified ? UNKNOWN_EXPANSION : undefined;
    }
    case 'HereDoc':
    case 'HereString':
      if (node.descriptor) return 'opens an extra file descriptor';
      return isSubstituted && node.type === 'HereDoc' && mayEndEarly(node)
        ? 'has a here-document that shells read differently'
        : undefined;
    case 'Redirect':
      return node.operator === '<&' || (node.descriptor && node.operator.startsWith('<'))
        ? 'opens an extra file descriptor'
        : undefined;
    case 'Command':
      // Assignments before a program are its alone, and its rule has to list them. A name may expand to nothing.
      if (PLAIN_WORD.test(node.name?.text ?? '')) return undefined;
      return node.prefix
        .flatMap((item) => (item.type === 'Assignment' && doubtAboutSetting(item.name)) || [])
        .at(0);
    case 'For':
      return node.wordlist ? doubtAboutSetting(node.name.text) : 'loops over its arguments';
    default:
      return undefined;
  }
}

/** The first reason why the strict walk cannot follow a script. */
export function doubtAboutSyntax(
  node: SyntaxNode,
  step: () => void,
  isSubstituted = false,
): string | undefined {
  step();
  let doubt = doubtAboutNode(node, isSubstituted);
  forEachChild(node, (child) => {
    doubt ??= doubtAboutSyntax(child, step, isSubstituted || node.type === 'CommandExpansion');
  });
  return doubt;
}
