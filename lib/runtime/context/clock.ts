type Reading = { time: string; date: string; hour: number; weekday: string };

const clocks = new Map<string, { format: Intl.DateTimeFormat; minute?: number; reading?: Reading }>();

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
export function readClock(now: number, timeZone: string): Reading {
  const clock = clocks.get(timeZone) ?? { format: new Intl.DateTimeFormat('en', { ...FIELDS, timeZone }) };
  const thisMinute = Math.floor(now / 60_000);
  if (clock.reading && clock.minute === thisMinute) return clock.reading;
  const parts = Object.fromEntries(clock.format.formatToParts(now).map(({ type, value }) => [type, value]));
  const { year, month, day, hour, minute, weekday = '' } = parts;
  const date = `${year}-${month}-${day}`;
  const reading = { time: `${date} ${hour}:${minute}`, date, hour: Number(hour), weekday };
  clocks.set(timeZone, { format: clock.format, minute: thisMinute, reading });
  return reading;
}
