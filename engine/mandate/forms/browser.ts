// Driving a browser with agent-browser. Running code, reading cookies and sending or saving a file have no form.
import { optionTable } from '../../effects/options.ts';
import { readKnown, type FormSubject } from './operands.ts';

const OPTIONS =
  optionTable(`-icuCf -ds= --interactive --compact --urls --cursor --depth= --selector= --json --full
  --text= --url= --load= --timeout= --name= --exact --help`);

const READS_PAGE = /^(?:snapshot|scroll|scrollintoview|scrollinto|hover|wait|is|back|forward|close|text)$/;
const PAGE_FACTS = /^(?:text|html|attr|title|url|count|box|styles)$/;
const KEYS = /^(?:Enter|Tab|Escape|Space|Backspace|Home|End|Page(?:Up|Down)|Arrow(?:Up|Down|Left|Right))$/;

function formsOf([verb = '', first = '', ...rest]: string[]): string[] {
  // `find role button click` locates an element, and then does what the last words say.
  if (verb === 'find') {
    const action = rest[first === 'nth' ? 2 : 1] ?? '';
    return /^(?:click|fill|type|hover|text)$/.test(action) ? formsOf([action]) : [];
  }
  const hasNoOperand = first === '' && rest.length === 0;
  if (READS_PAGE.test(verb) || (verb === 'get' && PAGE_FACTS.test(first))) return ['<page>'];
  if (/^(?:screenshot|help)?$/.test(verb) && hasNoOperand) return ['<page>'];
  // The address is checked against the host rules, as any is that a program is given.
  if (/^(?:open|goto|navigate)$/.test(verb))
    return /^https?:\/\/\S+$/.test(first) && rest.length === 0 ? ['open <address>'] : [];
  if (verb === 'click') return ['click <element>', ...(/^@e\d+$/.test(first) ? ['click @e<n>'] : [])];
  if (verb === 'fill' || verb === 'type') return ['fill <element> <text>'];
  return verb === 'press' && KEYS.test(first) ? ['press <key>'] : [];
}

export function browserForms({ argv }: FormSubject): string[] {
  const parsed = readKnown(argv.slice(1), OPTIONS);
  // A word that is taken here for an option's value might be the program's subcommand.
  if (!parsed || (argv.length > 2 && argv[1]?.startsWith('-'))) return [];
  return formsOf(parsed.operands).map((form) => `agent-browser ${form}`);
}
