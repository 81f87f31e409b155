import { format, isDateFormat } from 'numfmt';

/** The formats that a workbook names only by number. Dates follow the reader's region there, and ISO here. */
const BUILT_IN: [ids: number[], pattern: string][] = [
  [[1], '0'],
  [[2], '0.00'],
  [[3, 5, 6, 37, 38, 41, 42], '#,##0'],
  [[4, 7, 8, 39, 40, 43, 44], '#,##0.00'],
  [[9], '0%'],
  [[10], '0.00%'],
  [[12], '# ?/?'],
  [[13], '# ??/??'],
  [[14, 15, 16, 17, 30], 'yyyy-mm-dd'],
  [[18, 20, 32, 34, 55], 'h:mm'],
  [[19, 21, 33, 35, 56], 'h:mm:ss'],
  [[22], 'yyyy-mm-dd hh:mm'],
  [[45, 47], 'mm:ss'],
  [[46], '[h]:mm:ss'],
  [[27, 36, 50, 52, 57], 'yyyy"年"m"月"'],
  [[28, 29, 51, 53, 54, 58], 'm"月"d"日"'],
  [[31], 'yyyy"年"m"月"d"日"'],
];
const PATTERNS = new Map(BUILT_IN.flatMap(([ids, pattern]) => ids.map((id) => [id, pattern])));
const DAYS_FROM_1900_TO_1904 = 1462;

/** A stored number as the person who typed it sees it. */
export function formatCellNumber(stored: string, style: string | number, is1904: boolean): string {
  const number = Number(stored);
  if (!Number.isFinite(number)) return stored;
  const pattern = typeof style === 'string' ? style : PATTERNS.get(style);
  // Excel shortens a long order number to 1.2E+14, which nobody typed.
  if (!pattern || /^(general|@)$|E\+/i.test(pattern) || /^\d{16,}$/.test(stored))
    return /^-?\d+$/.test(stored)
      ? stored
      : number.toLocaleString('en', { useGrouping: false, maximumSignificantDigits: 15 });
  const shift = is1904 && isDateFormat(pattern) && !/\[[hms]/i.test(pattern) ? DAYS_FROM_1900_TO_1904 : 0;
  return format(pattern, number + shift, { throws: false, invalid: stored, nbsp: false }).trim();
}
