export const MINUTE_MS = 60_000;
export const HOUR_MS = 3_600_000;
export const DAY_MS = 86_400_000;
export const WEEK_MS = 604_800_000;

/** The ends of the calendar in UTC: PostgreSQL has no year 0, and ISO 8601 text has four digits for a year. */
export const FIRST_MOMENT = Date.parse('0001-01-01T00:00:00.000Z');
export const LAST_MOMENT = Date.parse('9999-12-31T23:59:59.999Z');

/** For a moment that is worked out from another, and could fall off the calendar's end. */
export const dateAt = (ms: number) => new Date(Math.min(ms, LAST_MOMENT));
