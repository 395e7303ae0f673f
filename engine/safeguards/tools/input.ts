// Tools that do whatever their input says: a statement, a GraphQL document, an HTTP method or a command.
import { words } from '../../catalog/vocabulary.ts';
import { OverLimit, Recorder } from '../../effects/recorder.ts';
import { ShellWalker } from '../../effects/shell.ts';
import type { JsonObject } from '../../json.ts';
import type { ReportContext } from '../context.ts';
import { statementHazards } from '../network/databases/statements.ts';
import { isThisMachine } from '../network/destination.ts';
import { mutationIn } from '../network/requests/read-only.ts';
import { hazardsOf, UNKNOWN_PART, type Hazard } from '../plain-effect.ts';
import { describeRuns } from '../programs/describe.ts';
import type { Deed } from './deed.ts';
import type { ToolName } from './name.ts';
import { ELSEWHERE, VAGUE } from './vocabulary.ts';

interface ToolCall {
  tool: string;
  input: JsonObject;
  name: ToolName;
  /** What the name alone says. */
  named?: Deed;
  service?: string;
  isLocal: boolean;
  context: ReportContext;
}

const SQL_START =
  /^\s*(?:--|\/\*|\(*(?:select|with|insert|update|delete|drop|truncate|alter|create|grant|revoke|merge|replace|begin|show|explain|describe|pragma|set|use)\b)/i;
const TAKES_STATEMENT = words('query sql statement migration');

/** The first of these inputs that is text. */
export const textAt = (input: JsonObject, keys: string[]): string | undefined =>
  keys.map((key) => input[key]).find((value): value is string => typeof value === 'string' && value !== '');

function statementHazardsOf({ tool, input, name, named, service, isLocal }: ToolCall): Hazard[] | undefined {
  const listed = [input.statements, input.sqlStatements, input.queries].find(Array.isArray);
  const text =
    textAt(input, ['sql', 'query', 'statement']) ??
    listed?.filter((each) => typeof each === 'string').join(';\n');
  // The words of a search may well look like a statement.
  const runsIt =
    named?.action !== 'search' &&
    (!named || VAGUE.has(named.action) || name.rest.some((word) => TAKES_STATEMENT.has(word)));
  if (!text || !runsIt || named?.action === 'explain') return undefined;
  const where = service ? ` on ${service}` : '';
  if (/^\s*(?:\{|query\b|mutation\b)/.test(text)) {
    const mutation = mutationIn(text);
    return mutation
      ? [{ kind: 'publishes', text: `Runs the mutation ${mutation}${where}`, subject: `${tool} ${mutation}` }]
      : [];
  }
  if (!SQL_START.test(text)) return undefined;
  const hazards = statementHazards(text, isLocal ? {} : { host: UNKNOWN_PART });
  return hazards.map((hazard) => ({ ...hazard, subject: `${tool} ${hazard.subject}` }));
}

/** With a whole address, the request is among the call's contacts already. */
function requestHazardsOf({ tool, input, service }: ToolCall): Hazard[] | undefined {
  const method = textAt(input, ['method', 'http_method'])?.toUpperCase() ?? '';
  const address = textAt(input, ['url', 'uri', 'endpoint', 'path']);
  if (!address || !/^(?:GET|HEAD|POST|PUT|PATCH|DELETE)$/.test(method)) return undefined;
  if (method === 'GET' || method === 'HEAD' || (input.method && address.includes('://'))) return [];
  const text = `Sends a ${method} request to ${service ?? 'a service'}`;
  return [
    {
      kind: method === 'DELETE' ? 'destroys' : 'publishes',
      text,
      subject: `${tool} ${method} ${address.split('?')[0]}`,
    },
  ];
}

/** For a server that wraps a service's own command line. Undefined where the command is too much to read. */
function wrappedCommandHazards(command: string, context: ReportContext): Hazard[] | undefined {
  const { disk } = context.machine;
  const recorder = new Recorder({ disk, folders: [disk.home] });
  try {
    new ShellWalker(recorder).script(command, [disk.home]);
  } catch (error) {
    if (error instanceof OverLimit || error instanceof RangeError) return undefined;
    throw error;
  }
  return hazardsOf({ effects: describeRuns(recorder.effects, context) });
}

/** A command or code that runs here is judged as any other is. */
function commandHazardsOf({ tool, input, name, isLocal, context }: ToolCall): Hazard[] | undefined {
  if (typeof input.cli_command === 'string') return wrappedCommandHazards(input.cli_command, context);
  if (!(input.command ?? input.cmd ?? input.code)) return undefined;
  const host = textAt(input, ['host', 'hostname', 'hostAlias', 'server', 'pod']);
  const isElsewhere = host
    ? !isThisMachine(host, context.machine.disk)
    : [...name.service, ...name.rest].some((word) => ELSEWHERE.has(word));
  // One bare word, such as `FLUSHALL`, is a service's own command, which is then read as the name of an action.
  const isOneWord = !isLocal && typeof input.command === 'string' && /^\w+$/.test(input.command);
  if (!isElsewhere) return isOneWord ? undefined : [];
  return [
    {
      kind: 'publishes',
      text: `Runs a command on ${host ?? 'another machine'}`,
      subject: `${tool} ${UNKNOWN_PART}`,
    },
  ];
}

/** Undefined where the input is none of these, and the name must tell. */
export function hazardsInInput(call: ToolCall): Hazard[] | undefined {
  const action = call.named?.action;
  const isVague = action === undefined || VAGUE.has(action) || action === 'start';
  const isRequest = isVague || call.name.rest.includes('request');
  return (
    statementHazardsOf(call) ??
    (isRequest ? requestHazardsOf(call) : undefined) ??
    (isVague ? commandHazardsOf(call) : undefined)
  );
}
