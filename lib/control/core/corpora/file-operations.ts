import { z } from 'zod';
import type { CorpusImport } from '@/lib/adapters/database/generated/client';
import { EXPORT_FORMATS } from '@/lib/adapters/files/write';
import { RevisionMark } from '@/lib/control/base/fields';
import { type Context, operation } from '@/lib/control/base/operation';
import type { ExportStyle } from '@/lib/domain/corpus/export-headings';
import { exportName } from '@/lib/domain/corpus/export-name';
import { CorpusKind } from '@/lib/domain/corpus/row';
import { newStamp } from '@/lib/domain/corpus/stamp';
import { Name } from '@/lib/domain/name';
import { notFound } from '@/lib/domain/problem';
import { Flag } from '@/lib/domain/scalars';
import { readPages } from '@/lib/serving/corpora/page-store';
import { findRevision } from '@/lib/serving/corpora/rows';
import { task } from '@/lib/serving/platform/background';
import { importCorpusFile, previewCorpusFile } from './import';
import { type ImportOutcome, queueImport } from './import-job';
import { ChangeView, ClashView, changeCountFields, RevisionName, RevisionNumber, SavedView } from './views';

/** A form sends a field that was left blank as empty text. */
const unlessBlank = <Field extends z.ZodType>(field: Field) =>
  z.preprocess((value: z.input<Field> | undefined) => (value === '' ? undefined : value), field.optional()).optional();

const Upload = z.object({
  id: Name,
  file: z.file(),
  kind: CorpusKind.optional().describe('For a new corpus; by default examples'),
  mode: z.enum(['replace', 'append']).default('replace'),
  base: unlessBlank(RevisionNumber).describe(
    'The revision that the file was made from, if it is no export, which knows that itself. Later edits are then kept.',
  ),
  overwrite: unlessBlank(Flag).describe('Replace what was saved since the file was exported, too'),
  resume: unlessBlank(Flag).describe(
    'Take a file that is no export for the next version of the one that you last imported under its name',
  ),
  keep: unlessBlank(z.enum(['yours', 'theirs'])).describe(
    'The side that wins a clash. Without it, a clash is refused.',
  ),
  except: unlessBlank(z.string().transform((ids) => ids.split(','))).describe(
    'The ids of the rows that the other side wins, joined by commas',
  ),
  seen: unlessBlank(RevisionNumber).describe(
    'The revision at which the clashes were seen. A newer one is still refused.',
  ),
  input: unlessBlank(z.string()).describe('The heading of the input column'),
  output: unlessBlank(z.string()).describe('The heading of the output column; "-" for none'),
  header: unlessBlank(z.coerce.number<number>().int().min(0)).describe('The row that holds the headings; 0 for none'),
  sheet: unlessBlank(z.string()).describe('The sheets to read, joined by "/"'),
  mark: unlessBlank(RevisionMark),
});

async function unpack({ file, ...fields }: z.output<typeof Upload>, { project, actor }: Context) {
  const fileName = file.name.replaceAll('\0', '').slice(-200).toWellFormed();
  const bytes = new Uint8Array(await file.arrayBuffer());
  return { ...fields, output: fields.output === '-' ? '' : fields.output, project, actor, fileName, bytes };
}

const JobView = z.object({
  id: z.string(),
  url: z.string().describe('Where to ask how it is going'),
  corpus: z.string(),
  state: z.enum(['queued', 'running', 'done', 'failed']),
  percent: z.int(),
  result: SavedView.optional(),
  problem: z
    .object({
      status: z.int(),
      code: z.string(),
      cause: z.string(),
      fix: z.string().optional(),
      values: z.record(z.string(), z.unknown()).optional(),
    })
    .optional(),
});

function jobView({ id, corpus, state, percent, outcome }: CorpusImport, { project, locale }: Context) {
  const { result, problem }: ImportOutcome = JSON.parse(outcome ?? '{}');
  return {
    id,
    url: `/api/v1/projects/${encodeURIComponent(project)}/jobs/${id}`,
    corpus,
    state: state as z.infer<typeof JobView>['state'],
    percent,
    result,
    problem: problem && {
      ...problem,
      cause: problem.details.cause[locale],
      fix: problem.details.fix?.[locale],
      values: problem.details.values,
    },
  };
}

export const importCorpus = operation({
  name: 'corpora.import',
  summary: 'Import a file as a new revision. With "Prefer: respond-async", answers 202 with a job.',
  route: 'POST /corpora/{id}/import',
  permission: 'corpus:write',
  input: Upload,
  output: z.union([SavedView, JobView]),
  status: (output) => ('state' in output ? 202 : 200),
  async handler(upload, context) {
    const { bytes, ...request } = await unpack(upload, context);
    if (/\brespond-async\b/i.test(context.headers.get('prefer') ?? ''))
      return jobView(await queueImport(context, request, bytes), context);
    return context.offload(importCorpusFile, { ...request, bytes });
  },
});

export const getImportJob = operation({
  name: 'jobs.get',
  summary: 'How an import is going. Kept for a day.',
  route: 'GET /jobs/{id}',
  permission: 'project:read',
  input: z.object({ id: z.string() }),
  output: JobView,
  async handler({ id }, context) {
    const found = await context.db.corpusImport.findFirst({ where: { id, project: context.project } });
    if (!found) throw notFound({ en: 'job', zh: '任务' }, id);
    return jobView(found, context);
  },
});

export const previewCorpusImport = operation({
  name: 'corpora.preview',
  summary: 'How a file would be read, and what importing it would change',
  route: 'POST /corpora/{id}/import/preview',
  permission: 'corpus:write',
  input: Upload,
  output: z.object({
    kind: CorpusKind,
    base: z.int().describe('The revision that it was compared with'),
    madeFrom: z.int().nullable().describe('The revision that the file was made from, if any'),
    isBehind: z.boolean().describe('Whether the corpus has changes that the file never had, which are kept'),
    clashCount: z.int(),
    clashes: z.array(ClashView).describe('The first 500. Without "keep", the figures below leave them out.'),
    sheets: z.array(z.object({ name: z.string(), used: z.boolean() })),
    header: z.int().nullable().describe('Null when the format names its own columns'),
    columns: z.array(z.object({ name: z.string(), sample: z.array(z.string()) })),
    input: z.string(),
    output: z.string(),
    isGuess: z.boolean().describe('If so, the import must name the columns'),
    rows: z.int(),
    ...changeCountFields,
    changes: z.array(ChangeView).describe('The first few of each kind'),
  }),
  handler: async (upload, context) => context.offload(previewCorpusFile, await unpack(upload, context)),
});

const Format = z.enum(['csv', 'xlsx', 'jsonl']);
type Export = {
  project: string;
  pages: string[];
  columns: string[];
  format: z.infer<typeof Format>;
  style: ExportStyle;
};

export const writeCorpusFile = task({
  name: 'corpora.export',
  run: async ({ project, pages, columns, format, style }: Export, db): Promise<Uint8Array> =>
    EXPORT_FORMATS[format].write(columns, await readPages(db, project, pages), style),
});

export const exportCorpus = operation({
  name: 'corpora.export',
  summary: 'A revision as a file. It knows its revision, so importing it brings only its own changes.',
  route: 'GET /corpora/{id}/export',
  permission: 'project:read',
  input: z.object({
    id: Name,
    format: Format.default('csv'),
    revision: RevisionName.optional(),
    language: z.enum(['en', 'zh']).optional().describe("Of the headings; by default the caller's"),
    plain: Flag.optional().describe(
      'With English headings and no stamp, so that a revision always gives the same file',
    ),
  }),
  output: z.file(),
  async handler({ id, format, revision, language, plain }, { db, project, locale, offload }) {
    const found = await findRevision(db, project, id, revision);
    const { pages, columns, number } = found;
    const name = revision ? exportName(id, number) : id;
    const style = plain ? {} : { locale: language ?? locale, stamp: newStamp(found, format) };
    const bytes = await offload(writeCorpusFile, { project, pages, columns, format, style });
    return new File([bytes as Uint8Array<ArrayBuffer>], `${name}.${format}`, { type: EXPORT_FORMATS[format].type });
  },
});
