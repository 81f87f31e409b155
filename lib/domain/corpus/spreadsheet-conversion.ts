import { byId } from './diff';
import { cellOf, type Row } from './row';
import { escapeCell } from './sheet';

/** Numbers that a spreadsheet never writes back as it found them: 00420, 19.90, a long order number. */
const FRAGILE_NUMBER = /^(0\d+|\d+\.\d*0|\d{12,})$/;
const SPREADSHEET_DIGITS = 15;
const ISO_DATE = /^(\d{4})-(\d\d)-(\d\d)$/;

function isRetyped(was: string, now: string): boolean {
  if (now === escapeCell(was)) return true;
  const [, year, month, day] = ISO_DATE.exec(was)?.map(Number) ?? [];
  if (year) return now === `${year}/${month}/${day}` || now === `${month}/${day}/${year}`;
  if (!FRAGILE_NUMBER.test(was)) return false;
  const rounded = (digits: number) => Number(Number(was).toPrecision(Math.min(digits, SPREADSHEET_DIGITS)));
  const [, mantissa] = /^(\d(?:\.\d+)?)E\+\d+$/.exec(now) ?? [];
  return mantissa ? Number(now) === rounded(mantissa.replace('.', '').length) : now === String(rounded(Infinity));
}

/** Puts back the numbers and dates that a spreadsheet rewrote merely by opening a CSV. They are nobody's edit. */
export function undoSpreadsheetConversion(rows: Row[], base: Row[]) {
  const before = byId(base);
  const retyped: [Row, string, string][] = [];
  let spared = 0;
  for (const row of rows)
    for (const [column, was] of Object.entries(before.get(row._id) ?? {})) {
      const now = cellOf(row, column);
      if (now === was && column !== '_id' && /^(0\d+|\d+\.\d*0)$/.test(was)) spared++;
      if (now !== was && isRetyped(was, now)) retyped.push([row, column, was]);
    }
  // A spreadsheet spares none, so a few such changes among many were meant.
  if (spared < retyped.length) for (const [row, column, was] of retyped) row[column] = was;
}
