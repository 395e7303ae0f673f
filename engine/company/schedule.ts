const DAYS = new Map([
  ['everyday', '*'],
  ['day', '*'],
  ['daily', '*'],
  ['weekday', '1-5'],
  ['weekend', '0,6'],
  ...['sunday', 'monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday'].map(
    (day, number): [string, string] => [day, String(number)],
  ),
]);
const DAYS_AND_TIME = /^([a-z ]+?)s? (?:at )?(\d{1,2})(?::(\d\d))? ?(am|pm)?$/;
const INTERVAL = /^(?:every )?([1-9]\d* ?(?:m|mins?|minutes?|h|hrs?|hours?|d|days?))$/;
const TIMESTAMP = /^\d{4}-\d\d-\d\d([t ]\d\d:\d\d(:\d\d)?(z|[+-]\d\d:\d\d)?)?$/;
const CRON_RANGES = [
  [0, 59],
  [0, 23],
  [1, 31],
  [1, 12],
  [0, 7],
] as const;

function fromDaysAndTime(text: string): string | undefined {
  const [, name = '', hours, minutes, half] = DAYS_AND_TIME.exec(text) ?? [];
  const days = DAYS.get(name) ?? DAYS.get(name.replace(/^every /, ''));
  const [hour, minute] = [Number(hours), Number(minutes ?? 0)];
  const isTime = half ? hour >= 1 && hour <= 12 : hour <= 23 && minutes !== undefined;
  if (!days || !isTime || minute > 59) return undefined;
  return `${minute} ${half ? (hour % 12) + (half === 'pm' ? 12 : 0) : hour} * * ${days}`;
}

function isCron(text: string): boolean {
  const fields = text.split(' ');
  const inRange = ([low, high]: readonly [number, number], index: number): boolean =>
    (fields[index] ?? '').split(',').every((part) => {
      const match = /^(?:\*|(\d+)(?:-(\d+))?)(?:\/[1-9]\d*)?$/.exec(part);
      return match?.slice(1).every((bound) => !bound || (Number(bound) >= low && Number(bound) <= high));
    });
  return fields.length <= 6 && CRON_RANGES.every(inRange);
}

/** A task's `every` as an interval, a timestamp or a cron expression. Undefined if it is none of them. */
export function scheduleOf(every: string): string | undefined {
  const text = every.trim().toLowerCase().replace(/\s+/g, ' ');
  const interval = INTERVAL.exec(text)?.[1];
  // Without "every", the host takes "2h" to mean once, two hours from now.
  if (interval) return `every ${interval}`;
  if (TIMESTAMP.test(text)) return text.toUpperCase();
  return isCron(text) ? text : fromDaysAndTime(text);
}
