// What Hermes's own tools bring about, where their names alone would mislead the safeguards.
import type { Outcome } from '../../../engine/effects/action.ts';
import type { Json, JsonObject } from '../../../engine/json.ts';
import { tableOf } from '../../../engine/table.ts';

const WORKSPACE = { reaches: 'workspace' } as const;
/** The board, the browser, the desktop, media that the agent makes, and the founder's own music. */
const EVERYDAY_TOOL =
  /^(?:(?:kanban|browser|project|spotify|xai_video|video|image|vision)_\w+|(?:read|close)_terminal|text_to_speech|computer_use|tool_call|manage_catalog|message_agent)$/;

const textOf = (value: Json | undefined): string | undefined =>
  typeof value === 'string' && value !== '' ? value : undefined;

const at = (service: string | undefined, does: string, target?: Json): Outcome => ({
  reaches: 'service',
  service,
  does,
  target: textOf(target),
});

/** A target is `platform:chat`. A platform alone means its home channel, which is where the founder reads. */
function message({ action, target }: JsonObject): Outcome {
  const [, platform = '', chat] = /^([^:]*):?(.*)$/s.exec(textOf(target)?.trim() ?? '') ?? [];
  if (action === 'list' || !chat) return WORKSPACE;
  const does =
    action === 'react' ? 'add reaction' : action === 'unreact' ? 'remove reaction' : 'send message';
  return at(platform.charAt(0).toUpperCase() + platform.slice(1), does, chat);
}

const JOB_CHANGES = tableOf({ create: 'create', 'remove delete': 'remove' } as const);

/** Pausing a job only stops work, and running one now leaves the schedule as it is. */
function job({ action, name, job_id, schedule }: JsonObject): Outcome {
  const asked = textOf(action)?.trim().toLowerCase() ?? 'list';
  if (['list', 'pause', 'run', 'run_now', 'trigger'].includes(asked)) return WORKSPACE;
  const target = [name ?? job_id, schedule].map(textOf).filter(Boolean).join(', ');
  return { reaches: 'schedule', does: JOB_CHANGES.get(asked) ?? 'change', target: textOf(target) };
}

const OUTCOMES = tableOf<(input: JsonObject) => Outcome>({
  send_message: message,
  cronjob: job,
  'discord discord_admin': ({ action, channel_id }) => at('Discord', textOf(action) ?? '', channel_id),
  ha_call_service: ({ domain, service, entity_id }) =>
    at(
      'Home Assistant',
      'call service',
      [[domain, service].map(textOf).join('.'), textOf(entity_id)].filter(Boolean).join(' for '),
    ),
  feishu_drive_add_comment: () => at('Feishu', 'add comment'),
  feishu_drive_reply_comment: () => at('Feishu', 'reply comment'),
  yb_send_dm: ({ name, user_id }) => at('Yuanbao', 'send message', name ?? user_id),
  yb_send_sticker: ({ chat_id }) => (chat_id ? at('Yuanbao', 'send sticker', chat_id) : WORKSPACE),
  meet_join: () => at('Google Meet', 'join call'),
  meet_say: () => at('Google Meet', 'say message'),
  meet_leave: () => WORKSPACE,
});

/** Undefined for a tool whose action or name says enough. */
export function outcomeOf(tool: string, input: JsonObject): Outcome | undefined {
  return OUTCOMES.get(tool)?.(input) ?? (EVERYDAY_TOOL.test(tool) ? WORKSPACE : undefined);
}
