import { z } from 'zod';
import { FORMAT_NAMES } from '@/lib/adapters/transfer/names';
import { NOTE_KINDS } from '@/lib/adapters/transfer/reading/imported';
import { CorpusKind } from '@/lib/domain/corpus/row';
import { ModelName } from '@/lib/domain/prompt/sections/model';
import { Flag } from '@/lib/domain/scalars';

const FormatName = z.enum(FORMAT_NAMES);

export const ImportRequest = z.object({
  file: z
    .union([z.file(), z.array(z.file()).min(1)])
    .describe('A file or a zip. Repeat the field for several. A name may hold folders, such as evals/tests.csv.'),
  format: FormatName.optional().describe('By default, the format of each file is recognised'),
  preview: Flag.default(false).describe('Says what would happen, and saves nothing'),
  model: ModelName.default('practice/nearest').describe(
    'For a prompt that names no model, or one whose provider is not set up',
  ),
  existing: z
    .enum(['skip', 'revise'])
    .default('skip')
    .describe('Where an id is taken by other content: leave that alone, or save over it as a new revision'),
  job: z
    .string()
    .min(8)
    .max(100)
    .optional()
    .describe('A random id of your choice, under which GET /jobs/{id} tells the progress meanwhile'),
});

export const ImportedItem = z.object({
  kind: z.enum(['prompt', 'fragment', 'plugin', 'ratio', ...CorpusKind.options]),
  id: z.string(),
  file: z.string(),
  outcome: z.enum(['created', 'revised', 'unchanged', 'skipped']),
  fingerprint: z.string().describe('Of what the file holds'),
  revisions: z.int().describe('How many are saved'),
  rows: z.int().optional(),
  source: z.string().optional().describe('In a preview, the prompt file that it becomes'),
});
export type ImportedItem = z.output<typeof ImportedItem>;

export const ImportResult = z.object({
  preview: z.boolean(),
  files: z.array(z.object({ path: z.string(), format: FormatName })).describe('Those whose format is known'),
  items: z.array(ImportedItem),
  notes: z.array(
    z.object({
      kind: z
        .enum(NOTE_KINDS)
        .describe('refused: the file or prompt is not imported. left_out: a part is not. changed: it is, differently.'),
      file: z.string(),
      line: z.int().optional(),
      column: z.int().optional(),
      id: z.string().optional(),
      message: z.string(),
    }),
  ),
});
