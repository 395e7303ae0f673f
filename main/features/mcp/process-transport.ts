// Reaches an MCP server that the app starts. The SDK's own transport cannot end the server's children, say how
// it ended, or show a message before it is parsed.
import { getDefaultEnvironment } from '@modelcontextprotocol/sdk/client/stdio.js';
import { deserializeMessage, serializeMessage } from '@modelcontextprotocol/sdk/shared/stdio.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import type { JSONRPCMessage } from '@modelcontextprotocol/sdk/types.js';
import crossSpawn from 'cross-spawn';
import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { SECOND } from '../../../engine/durations.ts';
import { Refusal } from '../../../engine/errors.ts';
import { askGroupToEnd, killTree, startOptions } from '../../system/process-tree.ts';
import { explainFailedStart } from '../../system/program.ts';
import { packStructuredContent } from './exact-results.ts';

const LARGEST_MESSAGE_MIB = 10;
const GRACE_PERIOD = 2 * SECOND;
const KEPT_CHARACTERS = 8000;
const SHOWN_LINES = 8;

export class ProcessTransport implements Transport {
  onmessage?: (message: JSONRPCMessage) => void;
  onclose?: () => void;
  /** Why the server is gone, as a sentence. */
  ending?: string;
  readonly #command: [program: string, args: string[]];
  readonly #env: Record<string, string>;
  #child?: ChildProcess;
  #closing?: Promise<void>;
  #unfinishedLine = '';
  #otherOutput = '';
  #hasAnswered = false;

  constructor(program: string, args: string[], env: Record<string, string>) {
    this.#command = [program, args];
    this.#env = { ...getDefaultEnvironment(), ...env };
  }

  /** The last lines that it printed, apart from its messages. */
  get lastOutput(): string {
    return this.#otherOutput.trim().split('\n').slice(-SHOWN_LINES).join('\n');
  }

  async start(): Promise<void> {
    const [program, args] = this.#command;
    try {
      // Unlike Node's own, this can start a `.cmd` such as npx on Windows.
      const child = crossSpawn(program, args, startOptions(this.#env));
      this.#child = child;
      this.#listenTo(child);
      await once(child, 'spawn');
    } catch (error) {
      throw new Refusal('unreachable', explainFailedStart(program, error));
    }
  }

  #listenTo(child: ChildProcess): void {
    // Whatever else fails also closes the process, which is reported below.
    for (const emitter of [child, child.stdin]) emitter?.on('error', () => {});
    child.stdout?.setEncoding('utf8').on('data', (text: string) => this.#receive(text));
    child.stderr?.setEncoding('utf8').on('data', (text: string) => this.#keep(text));
    child.once('close', (status, signal) => {
      this.#keep(this.#unfinishedLine);
      this.ending ??= `Its program ${signal ? `was ended by ${signal}` : `exited with ${status}`} before it answered.`;
      this.onclose?.();
    });
  }

  #keep(text: string): void {
    this.#otherOutput = (this.#otherOutput + text).slice(-KEPT_CHARACTERS);
  }

  #receive(text: string): void {
    const [first = '', ...others] = text.split('\n');
    const lines = [this.#unfinishedLine + first, ...others];
    this.#unfinishedLine = lines.pop() ?? '';
    for (const line of lines) {
      try {
        this.onmessage?.(deserializeMessage(packStructuredContent(line)));
        this.#hasAnswered = true;
      } catch {
        this.#keep(`${line}\n`);
      }
    }
    if (this.#unfinishedLine.length <= LARGEST_MESSAGE_MIB * 2 ** 20) return;
    this.#unfinishedLine = '';
    this.ending = `It sent a message of more than ${LARGEST_MESSAGE_MIB} MiB, and was stopped.`;
    this.#child?.stdout?.destroy();
    void this.close();
  }

  send(message: JSONRPCMessage): Promise<void> {
    this.#child?.stdin?.write(serializeMessage(message));
    return Promise.resolve();
  }

  close(): Promise<void> {
    return (this.#closing ??= this.#stop());
  }

  /** As the protocol prescribes: the end of its input, then SIGTERM, then SIGKILL. */
  async #stop(): Promise<void> {
    const child = this.#child;
    if (!child?.pid) return;
    const hasExited = child.exitCode !== null || child.signalCode !== null;
    const exited = hasExited ? true : new Promise((resolve) => child.once('exit', () => resolve(true)));
    const exitsSoon = (): Promise<unknown> =>
      Promise.race([exited, sleep(GRACE_PERIOD, false, { ref: false })]);
    child.stdin?.end();
    // One that is still starting does not read its input, and has no work to finish.
    if (!hasExited && !(this.#hasAnswered && (await exitsSoon()))) {
      askGroupToEnd(child.pid);
      await exitsSoon();
      await killTree(child.pid);
    }
    child.stdout?.destroy();
    child.stderr?.destroy();
  }
}
