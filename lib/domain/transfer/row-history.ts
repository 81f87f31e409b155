// A revision of a corpus, told as steps from the one before. Both ways read only the pages that changed.
import { hash } from 'node:crypto';
import { z } from 'zod';
import { RowId } from '../corpus/edits';
import { CORPUS_LIMITS, cellFault, tooManyRows } from '../corpus/limits';
import { createCutter, type Page, type PageHead } from '../corpus/pages';
import { Cells, type Row, toRow } from '../corpus/row';
import { unreadableFile } from '../corpus/sheet';

/** `keep` is a run of rows of the revision before: where it starts, from 0, and how many. */
export const RowHistoryStep = z.union([
  z.object({ keep: z.tuple([z.int().min(0), z.int().min(1)]) }),
  z.object({ row: Cells }),
]);
export type RowHistoryStep = z.infer<typeof RowHistoryStep>;

export type PageStore = { read(key: string): Promise<Row[]>; write(pages: Page[]): Promise<void> };

/** Shorter runs are written out, or a shuffled corpus would cost a page read for every row. */
const SHORTEST_RUN = 8;

function placed(pages: PageHead[]) {
  let end = 0;
  return pages.map((page) => {
    end += page.size;
    return { page, start: end - page.size, end };
  });
}

const markOf = (row: Row) => hash('sha1', JSON.stringify(row), 'base64');

export async function* stepsBetween(
  before: PageHead[],
  after: PageHead[],
  read: PageStore['read'],
): AsyncGenerator<RowHistoryStep> {
  const staying = new Set(after.map(({ key }) => key));
  const [pageAt, rowAt] = [new Map<string, number>(), new Map<string, number>()];
  for (const { page, start } of placed(before)) {
    if (staying.has(page.key)) pageAt.set(page.key, start);
    else for (const [at, row] of (await read(page.key)).entries()) rowAt.set(markOf(row), start + at);
  }

  let run = { start: 0, count: 0, rows: [] as Row[] };
  function* endRun(): Generator<RowHistoryStep> {
    if (run.count > run.rows.length) yield { keep: [run.start, run.count] };
    else for (const row of run.rows) yield { row };
    run = { start: 0, count: 0, rows: [] };
  }
  function* keep(start: number, count: number, row?: Row) {
    if (run.start + run.count !== start) yield* endRun();
    if (!run.count) run.start = start;
    run.count += count;
    if (row && run.count < SHORTEST_RUN) run.rows.push(row);
  }

  for (const { key, size } of after) {
    const start = pageAt.get(key);
    if (start !== undefined) yield* keep(start, size);
    else
      for (const row of await read(key)) {
        const at = rowAt.size ? rowAt.get(markOf(row)) : undefined;
        yield* at === undefined ? [...endRun(), { row }] : keep(at, 1, row);
      }
  }
  yield* endRun();
}

const BAD_ID = { en: 'A row has no valid _id of its own.', zh: '有一行的 _id 无效或重复。' };
const NO_SUCH_ROWS = {
  en: 'It keeps rows that the revision before does not have.',
  zh: '引用了上一修订中不存在的行。',
};

function checked(cells: Cells): Row {
  const fault = cellFault(cells);
  if (fault) throw unreadableFile({ en: `In one row, ${fault.en}.`, zh: `有一行的${fault.zh}。` });
  if (!RowId.safeParse(cells._id).success) throw unreadableFile(BAD_ID);
  return toRow(cells._id ?? '', cells);
}

/** Builds one revision after another: `start`, its steps, `finish`. Pages are cut as any save would cut them. */
export function createRevisionBuilder(store: PageStore) {
  const cutter = createCutter();
  const ids = new Set<string>();
  let before: ReturnType<typeof placed> = [];
  let pages: PageHead[] = [];
  let columns = new Set<string>();
  let hasLostColumn = false;
  let count = 0;

  async function add(cut: Page[]) {
    if (cut.length) await store.write(cut);
    for (const { rows: _, ...head } of cut) pages.push(head);
  }
  function feed(rows: Row[]) {
    // A cell outside the columns would reach the model without any reviewer seeing it.
    for (const row of rows) for (const column in row) if (column !== '_id') columns.add(column);
    return add(cutter.feed(rows));
  }

  async function keep(from: number, to: number) {
    if (to > (before.at(-1)?.end ?? 0)) throw unreadableFile(NO_SUCH_ROWS);
    for (const { page, start, end } of before.filter(({ start, end }) => end > from && start < to)) {
      // The last page ends only because the rows did.
      const isWhole = start >= from && end <= to && page !== before.at(-1)?.page;
      if (isWhole && cutter.isBetweenPages() && !hasLostColumn) pages.push(page);
      else await feed((await store.read(page.key)).slice(Math.max(from - start, 0), to - start));
    }
  }

  function requireUniqueIds() {
    const [earlier, later] = [new Set(before.map(({ page }) => page.key)), new Set(pages.map(({ key }) => key))];
    for (const { page } of before) if (!later.has(page.key)) for (const id of page.ids.split(' ')) ids.delete(id);
    for (const page of pages) if (!earlier.has(page.key)) for (const id of page.ids.split(' ')) ids.add(id);
    if (ids.size !== count) throw unreadableFile(BAD_ID);
  }

  return {
    start(named: string[]) {
      const earlier = [...columns];
      columns = new Set([...named, 'input', 'output'].filter((column) => column !== '_id'));
      hasLostColumn = earlier.some((column) => !columns.has(column));
      [before, pages, count] = [placed(pages), [], 0];
    },
    async take(step: RowHistoryStep) {
      count += 'row' in step ? 1 : step.keep[1];
      if (count > CORPUS_LIMITS.rows) throw tooManyRows();
      await ('row' in step ? feed([checked(step.row)]) : keep(step.keep[0], step.keep[0] + step.keep[1]));
    },
    async finish() {
      await add(cutter.close());
      requireUniqueIds();
      return { pages, columns: [...columns], rows: count };
    },
  };
}
