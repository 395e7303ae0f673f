// Says in plain words why an MCP server did not answer as it should.
import { ErrorCode, LATEST_PROTOCOL_VERSION, McpError } from '@modelcontextprotocol/sdk/types.js';
import { STATUS_CODES } from 'node:http';
import { messageOf } from '../../../engine/errors.ts';
import { isObject, parseObject, type JsonObject } from '../../../engine/json.ts';
import { clip } from '../../../engine/text/visible.ts';

const LONGEST_QUOTE = 300;
const FIRST_STATELESS_VERSION = '2026-07-28';
const CHECK_SECRETS = 'Check its secret headers. A server that needs an OAuth sign-in cannot be used.';
const CHECK_ADDRESS =
  'Check the address, which often ends in /mcp. The older SSE transport is not supported.';
const ADVICE_BY_STATUS = new Map([
  [401, CHECK_SECRETS],
  [403, CHECK_SECRETS],
  [404, CHECK_ADDRESS],
  [405, CHECK_ADDRESS],
]);
const NETWORK_CAUSES: [code: RegExp, sentence: string][] = [
  [/^ECONNREFUSED$/, 'Nothing listens at that address.'],
  [/^(?:ENOTFOUND|EAI_AGAIN)$/, "The address's host was not found."],
  [/^E(?:HOST|NET)UNREACH$|TIMEOUT|TIMEDOUT/, 'That address cannot be reached, or did not answer in time.'],
  [/^(?:ECONNRESET|EPIPE|UND_ERR_SOCKET)$/, 'The server closed the connection before it answered.'],
  [/CERT|SIGNATURE/, "The server's certificate is not trusted."],
  [/^ERR_SSL/, 'No secure connection could be made. Check that the address speaks HTTPS.'],
];

const needsVersions = (versions: string): string =>
  `The server speaks MCP ${versions}, and Countersign speaks versions up to ${LATEST_PROTOCOL_VERSION}.`;

/** A server that speaks only the stateless protocol should name its versions in any error that it answers. */
function versionMismatch(said: string, data: unknown): string | undefined {
  if (isObject(data) && Array.isArray(data.supported)) return needsVersions(data.supported.join(', '));
  return said.includes(FIRST_STATELESS_VERSION) ? needsVersions(FIRST_STATELESS_VERSION) : undefined;
}

export const isWebPage = (body: string): boolean => /^\s*</.test(body);

function explainResponse({ ok, status, headers }: Response, body: string): string {
  if (ok) return `That address gives a web page, not an MCP server. ${CHECK_ADDRESS}`;
  const location = headers.get('Location');
  if (location && status < 400)
    return `The server redirects to ${location}. Redirects are refused, so give that address if you trust it.`;
  const { error } = parseObject(body) ?? {};
  const reported: JsonObject = isObject(error) ? error : { message: error ?? null };
  const said = typeof reported.message === 'string' ? reported.message : isWebPage(body) ? '' : body.trim();
  const name = STATUS_CODES[status] ?? 'an unknown status';
  const parts = [
    `The server answered ${status} (${name}).`,
    ADVICE_BY_STATUS.get(status),
    said !== '' && said !== name && `It said: ${clip(said, LONGEST_QUOTE)}`,
  ];
  return versionMismatch(said, reported.data) ?? parts.filter(Boolean).join(' ');
}

/** An HTTP answer that holds no MCP message. */
export class UnusableResponse extends Error {
  readonly status: number;

  constructor(response: Response, body: string) {
    super(explainResponse(response, body));
    this.status = response.status;
  }
}

const hasCode = (error: unknown, code: number): error is McpError =>
  error instanceof McpError && error.code === code;

/** Whether the server plainly said no. After any other failure, it may have acted. */
export function isPlainRefusal(error: unknown): boolean {
  if (error instanceof UnusableResponse) return ADVICE_BY_STATUS.has(error.status);
  const silences = [ErrorCode.ConnectionClosed, ErrorCode.RequestTimeout];
  return error instanceof McpError && !silences.some((code) => hasCode(error, code));
}

export const isUnknownMethod = (error: unknown): boolean => hasCode(error, ErrorCode.MethodNotFound);

function explainProtocolError(error: McpError, ending: string | undefined): string {
  if (hasCode(error, ErrorCode.ConnectionClosed))
    return ending ?? 'The connection closed before the server answered.';
  const { data, message } = error as McpError;
  if (isObject(data) && typeof data.timeout === 'number')
    return `The server gave no answer in ${data.timeout / 1000} s.`;
  const said = message.replace(/^(?:MCP error -?\d+: )+/, '');
  return versionMismatch(said, data) ?? `The server reported an error: ${said}`;
}

/** `ending` says how the server's program ended, if it has. */
export function explainFailure(error: unknown, ending?: string): string {
  if (error instanceof McpError) return explainProtocolError(error, ending);
  if (!(error instanceof Error)) return messageOf(error);
  if (error instanceof SyntaxError || 'issues' in error || error.message.includes('Unexpected content type'))
    return "The server's answer does not follow the Model Context Protocol.";
  const [, version] = /protocol version is not supported: (.*)/.exec(error.message) ?? [];
  if (version) return needsVersions(version);
  if (!error.cause)
    return error.message === 'Not connected' ? (ending ?? 'The server has gone.') : error.message;
  // `fetch` says only that it failed, and keeps the reason in the cause.
  const { code = '' } = error.cause as NodeJS.ErrnoException;
  const [, sentence] = NETWORK_CAUSES.find(([pattern]) => pattern.test(code)) ?? [];
  return sentence ?? `The server cannot be reached: ${messageOf(error.cause)}.`;
}
