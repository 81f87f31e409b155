import fs from 'node:fs';
import Papa from 'papaparse';

/** A UTF-8 CSV file's header and rows, as arrays. */
export function readCsv(file) {
  const [header, ...rows] = Papa.parse(fs.readFileSync(file, 'utf8'), { skipEmptyLines: true }).data;
  return { header, rows };
}

/** A labelled data set: its last two columns are the text and its label. */
export const readLabelled = (file) =>
  readCsv(file).rows.map((cells) => ({ input: cells.at(-2), output: cells.at(-1) }));

/** More rows from the same texts: each new one joins the start of one text to the end of another with its label. */
export function grow(rows, size) {
  const labelled = new Map();
  for (const row of rows) labelled.get(row.output)?.push(row) ?? labelled.set(row.output, [row]);
  return Array.from({ length: size }, (_, at) => {
    const { input, output } = rows[at % rows.length];
    if (at < rows.length) return { input, output };
    const kin = labelled.get(output);
    const other = kin[(at * 7919 + Math.floor(at / rows.length)) % kin.length].input;
    return { input: input.slice(0, input.length / 2) + other.slice(other.length / 2), output };
  });
}

/** Runs `work`, and gives its result with the CPU time that it took, in milliseconds. */
export function timed(work) {
  const before = process.cpuUsage();
  const result = work();
  const { user, system } = process.cpuUsage(before);
  return { result, ms: (user + system) / 1000 };
}
