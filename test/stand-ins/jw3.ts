// Stands in for the `jw3` program. It records each call, and like the real one goes live on any `--yes`.
import { appendFileSync, existsSync } from 'node:fs';
import { join } from 'node:path';

const MOVES_FUNDS = ['execute', 'close', 'exits', 'cancel', 'cancel-all'];
const READINGS: Record<string, unknown> = {
  market: { price: '142.5' },
  screener: { movers: ['SOL/USDT'] },
  balances: { USDT: '1000' },
  positions: { positions: [{ pair: 'SOL/USDT', side: 'long', size: '2' }] },
  orders: { orders: [] },
  fills: { fills: [] },
  pnl: { total: '-12.5' },
  klines: { candles: [] },
  analyze: { verdict: 'mixed' },
  risk: { kill_switch: false },
  connections: { venues: ['kucoin'] },
  heat: { free_margin: '715' },
  scan: { signals: [] },
  diary: { entries: [] },
  propose: { saved: true },
  'diary-note': { saved: true },
};

const [folder = '.', ...args] = process.argv.slice(2);
const [subcommand = ''] = args;
appendFileSync(join(folder, 'calls.jsonl'), `${JSON.stringify({ args, env: process.env })}\n`);

function answer(): unknown {
  if (args.at(-1) !== '--json') throw new Error('expected --json');
  if (subcommand in READINGS) return READINGS[subcommand];
  if (!MOVES_FUNDS.includes(subcommand)) throw new Error(`unknown command ${subcommand}`);
  if (!args.includes('--yes')) return { sent: false, ticket: args.slice(0, -1).join(' ') };
  if (existsSync(join(folder, 'kill-switch')))
    throw new Error('refused by the server: the kill switch is on');
  return { sent: true, order_id: 'ord-1' };
}

try {
  console.log(JSON.stringify(answer()));
} catch (error) {
  console.error(`jw3: ${(error as Error).message}`);
  process.exitCode = 1;
}
