import Papa from 'papaparse';
import writeWorkbook from 'write-excel-file/node';
import { type ExportStyle, exportHeadings, STAMP_KEY } from '@/lib/domain/corpus/export-headings';
import { cellOf, fullRow, type Row } from '@/lib/domain/corpus/row';
import { escapeCell } from '@/lib/domain/corpus/sheet';

const spell = (character: string) => `_x${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}_`;

/** XLSX spells what XML cannot hold as _x0001_, so text that looks like that is escaped too. */
function escapeForWorkbook(cell: string) {
  // The writer keeps its strings in a plain object, and would lose one called "constructor".
  if (cell in Object.prototype) return cell.replace(/^./, spell);
  return cell.replace(/_(?=x[\dA-F]{4})|(?![\t\n])[\p{Cc}\uFDD0-\uFDEF\uFFFD-\uFFFF]/giu, spell);
}

function tableOf(columns: string[], rows: Row[], style: ExportStyle) {
  const cellsOf = (row: Row) => [
    ...columns.map((column) => cellOf(row, column)),
    row._id,
    ...(style.stamp ? [''] : []),
  ];
  return [exportHeadings(columns, style), ...rows.map(cellsOf)];
}

/** Opens in Excel with its columns and Chinese intact, and runs no formula. */
export function writeCsv(table: string[][]): Buffer {
  const safe = table.map((cells) => cells.map(escapeCell));
  // Some regions split at semicolons and tabs, so those are quoted too.
  return Buffer.from(`\uFEFF${Papa.unparse(safe, { quotes: (cell: string) => /[;\t]/.test(cell) })}\r\n`);
}

export const EXPORT_FORMATS = {
  csv: {
    type: 'text/csv; charset=utf-8',
    write: (columns: string[], rows: Row[], style: ExportStyle = {}) => writeCsv(tableOf(columns, rows, style)),
  },
  jsonl: {
    type: 'application/x-ndjson; charset=utf-8',
    write(columns: string[], rows: Row[], { stamp }: ExportStyle = {}) {
      const stamped = stamp && !columns.includes(STAMP_KEY) && { [STAMP_KEY]: stamp };
      return Buffer.from(rows.map((row) => `${JSON.stringify({ ...fullRow(row, columns), ...stamped })}\n`).join(''));
    },
  },
  xlsx: {
    type: 'application/vnd.openxmlformats-officedocument.spreadsheetml.sheet',
    write(columns: string[], rows: Row[], style: ExportStyle = {}) {
      // The text format keeps Excel from turning an edited cell into a number or a formula.
      const table = tableOf(columns, rows, style).map((cells, at) =>
        cells.map((cell) => ({
          value: escapeForWorkbook(cell),
          type: String,
          format: '@',
          ...(at ? { wrap: true, alignVertical: 'top' as const } : { fontWeight: 'bold' as const }),
        })),
      );
      const widths = table[0]?.map((_, index) => ({ width: index < 2 ? 56 : index > columns.length ? 42 : 18 }));
      return writeWorkbook(table, { columns: widths, stickyRowsCount: 1 }).toBuffer();
    },
  },
};
