import type { ClockReading, TurnCaches } from '../ports/caches';

const FIELDS = {
  year: 'numeric',
  month: '2-digit',
  day: '2-digit',
  hour: '2-digit',
  minute: '2-digit',
  weekday: 'long',
  hourCycle: 'h23',
} as const;

/** To the minute, so that a prompt which shows the time stays the same for a while. */
export function readClock(clocks: TurnCaches['clocks'], now: number, timeZone: string): ClockReading {
  const clock = clocks.get(timeZone);
  const thisMinute = Math.floor(now / 60_000);
  if (clock?.minute === thisMinute) return clock.reading;
  const format = clock?.format ?? new Intl.DateTimeFormat('en', { ...FIELDS, timeZone });
  const parts = Object.fromEntries(format.formatToParts(now).map(({ type, value }) => [type, value]));
  const { year, month, day, hour, minute, weekday = '' } = parts;
  const date = `${year}-${month}-${day}`;
  const reading = { time: `${date} ${hour}:${minute}`, date, hour: Number(hour), weekday };
  clocks.set(timeZone, { format, minute: thisMinute, reading });
  return reading;
}
