import { EXPORT_FORMATS } from '@/lib/adapters/files/write';
import { type AddFile, writeZip } from '@/lib/adapters/transfer/zip';
import { MANIFEST, withPaths } from '@/lib/domain/project-files/layout';
import { fileNamesOf } from '@/lib/domain/project-files/names';
import { writeRatioFile } from '@/lib/domain/project-files/ratio-file';
import { EXPORT_FORMAT, type Manifest, type ManifestEntry } from '@/lib/domain/transfer/manifest';
import { readPages } from '@/lib/serving/corpora/page-store';
import { findRevision } from '@/lib/serving/corpora/rows';
import { task } from '@/lib/serving/platform/background';
import { readPlugin } from '@/lib/serving/plugins/port';
import { readDefinitions } from '@/lib/serving/ratios/definitions';
import { corpusHistory, type ExportSource, openSource, promptHistory } from './histories';
import { exportRecords, exportSettings } from './records';

const historyPath = (path: string) => `history/${path.replace(/\.\w+$/, '.jsonl')}`;
const heads = (project: string) =>
  ({ where: { project }, orderBy: { id: 'asc' }, select: { id: true, revision: true, fingerprint: true } }) as const;

async function* addPrompts(add: AddFile, source: ExportSource): AsyncGenerator<ManifestEntry> {
  const { db, project } = source;
  const found = await db.prompt.findMany(heads(project));
  for (const { revision, ...prompt } of withPaths(found.map((head) => ({ noun: 'prompt' as const, ...head })))) {
    const where = { project_prompt_number: { project, prompt: prompt.id, number: revision } };
    const sha256 = await add(prompt.path, [(await db.promptRevision.findUniqueOrThrow({ where })).source]);
    const history = historyPath(prompt.path);
    await add(history, promptHistory(source, prompt.id, revision));
    yield { ...prompt, sha256, history, revisions: revision };
  }
}

async function* rowLines({ db, project }: ExportSource, id: string, revision: number) {
  const { pages, columns } = await findRevision(db, project, id, revision);
  for (const key of pages) yield EXPORT_FORMATS.jsonl.write(columns, await readPages(db, project, [key])).toString();
}

async function* addCorpora(add: AddFile, source: ExportSource): AsyncGenerator<ManifestEntry> {
  const query = heads(source.project);
  const found = await source.db.corpus.findMany({ ...query, select: { ...query.select, kind: true, rows: true } });
  for (const { revision, ...corpus } of withPaths(found.map((head) => ({ noun: 'corpus' as const, ...head })))) {
    const sha256 = await add(corpus.path, rowLines(source, corpus.id, revision));
    const history = historyPath(corpus.path);
    await add(history, corpusHistory(source, corpus.id, revision));
    yield { ...corpus, sha256, history, revisions: revision };
  }
}

async function* addPlugins(add: AddFile, source: ExportSource, plugins: { id: string; fingerprint: string }[]) {
  for (const plugin of withPaths(plugins.map((head) => ({ noun: 'plugin' as const, ...head })))) {
    const version = await readPlugin(source.db, source.project, plugin.fingerprint);
    yield { ...plugin, sha256: await add(plugin.path, [version.source]) };
  }
}

/** They have no history, and so need no entry in the manifest. */
async function addRatios(add: AddFile, { db, project }: ExportSource) {
  const definitions = await readDefinitions(db, project);
  for (const ratio of withPaths(definitions.map((one) => ({ noun: 'ratio' as const, ...one }))))
    await add(ratio.path, [writeRatioFile(ratio)]);
}

/** What was deleted keeps its revisions, which the records of releases may name. */
async function addDeleted(add: AddFile, source: ExportSource) {
  const kinds = [
    { folder: 'prompts', table: 'Prompt', history: promptHistory },
    { folder: 'corpora', table: 'Corpus', history: corpusHistory },
  ];
  for (const { folder, table, history } of kinds) {
    const { rows } = await source.db.pool.query<{ id: string; last: number }>(
      `SELECT ${table} AS id, max(number) AS last FROM "${table}Revision"
        WHERE project = $1 AND ${table} NOT IN (SELECT id FROM "${table}" WHERE project = $1) GROUP BY 1`,
      [source.project],
    );
    const names = fileNamesOf(rows.map(({ id }) => id));
    for (const [at, { id, last }] of rows.entries())
      await add(`history/deleted/${folder}/${names[at]}.jsonl`, history(source, id, last));
  }
}

export const writeExport = task({
  name: 'export.write',
  run: ({ project, file, withPlugins }: { project: string; file: string; withPlugins: boolean }, db) =>
    writeZip(file, async (add) => {
      const source = await openSource(db, project);
      const plugins = await db.plugin.findMany({ where: { project }, select: { id: true, fingerprint: true } });
      const manifest: Manifest = {
        format: EXPORT_FORMAT,
        project,
        exportedAt: new Date().toISOString(),
        items: [],
        withheldPlugins: withPlugins ? [] : plugins.map(({ id }) => id),
      };
      const parts = [
        addPrompts(add, source),
        addCorpora(add, source),
        addPlugins(add, source, withPlugins ? plugins : []),
      ];
      for (const part of parts) for await (const item of part) manifest.items.push(item);
      await addRatios(add, source);
      await addDeleted(add, source);
      await exportSettings(add, source);
      await exportRecords(add, source);
      await add(MANIFEST, [`${JSON.stringify(manifest, null, 2)}\n`]);
    }),
});
