import { byId } from './diff';
import { cellOf, type Row } from './row';

/** Numbers that a spreadsheet never writes back as it found them: 00420, 19.90, a long order number. */
const FRAGILE_NUMBER = /^(0\d+|\d+\.\d*0|\d{12,})$/;
const ISO_DATE = /^(\d{4})-(\d\d)-(\d\d)$/;

function isRetyped(was: string, now: string): boolean {
  const [, year, month, day] = ISO_DATE.exec(was)?.map(Number) ?? [];
  if (year) return now === `${year}/${month}/${day}` || now === `${month}/${day}/${year}`;
  if (!FRAGILE_NUMBER.test(was)) return false;
  const [, digits] = /^(\d(?:\.\d+)?)E\+\d+$/.exec(now) ?? [];
  if (digits) return Number(now) === Number(Number(was).toPrecision(Math.min(digits.replace('.', '').length, 21)));
  return now === String(Number(was));
}

/** Puts back the numbers and dates that a spreadsheet rewrote merely by opening a CSV. They are nobody's edit. */
export function undoRetyping(rows: Row[], base: Row[]) {
  const before = byId(base);
  const retyped: [Row, string, string][] = [];
  for (const row of rows)
    for (const [column, was] of Object.entries(before.get(row._id) ?? {})) {
      const now = cellOf(row, column);
      // One that survived shows that no spreadsheet was at work.
      if (now === was && column !== '_id' && /^(0\d+|\d+\.\d*0)$/.test(was)) return;
      if (now !== was && isRetyped(was, now)) retyped.push([row, column, was]);
    }
  for (const [row, column, was] of retyped) row[column] = was;
}
