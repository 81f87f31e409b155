import type { Transaction } from '@/lib/adapters/database/client';
import { audit } from '@/lib/control/base/audit/audit';
import type { Context } from '@/lib/control/base/operation';
import { refuseArchived } from '@/lib/control/core/bundles/archive';
import { namesIn } from '@/lib/domain/bundle/build';
import { routeKey } from '@/lib/domain/bundle/bundle';
import { Problem } from '@/lib/domain/problem';
import { type CompiledPrompt, invalidPrompt, locateFindings } from '@/lib/domain/prompt/compile';
import { compileDraft, storeVersion } from '@/lib/serving/bundles/versions';
import { task } from '@/lib/serving/platform/background';
import { checkRanges } from './ranges';

type Save = { id: string; source: string; base?: number | null; note?: string; mark?: string; restores?: number };

/** A file longer than this is compiled off the thread that serves turns. */
export const LARGE_SOURCE = 20_000;

export const searchTextOf = (text: string): string => text.normalize('NFKC').toLowerCase();

/** Conditions on a `searchText` column: it holds every word of the query. */
export const matchingWords = (query: string) =>
  (searchTextOf(query).match(/\S+/g) ?? []).map((word) => ({
    searchText: { contains: word.replace(/[\\%_]/g, '\\$&') },
  }));

const textsIn = (value: unknown): string[] =>
  typeof value === 'object' ? Object.values(value ?? {}).flatMap(textsIn) : [String(value)];

/** What is stored of a compiled file. */
export function recordOf({ id, source }: Pick<Save, 'id' | 'source'>, version: CompiledPrompt) {
  const { prompt, document, fingerprint } = version;
  if (prompt.id !== id) {
    const message = {
      en: `The id must stay "${id}". To use "${prompt.id}", save this text as a new prompt.`,
      zh: `ID 必须保持为“${id}”。如果要使用“${prompt.id}”，请另存为新的提示词。`,
    };
    throw invalidPrompt(locateFindings(source, [{ path: ['id'], message }]));
  }
  const { corpora, targets } = namesIn(version);
  const columns = {
    fingerprint,
    name: prompt.name ?? null,
    description: prompt.description ?? null,
    model: prompt.model.use,
    tags: prompt.tags,
    corpora: corpora.map((corpus) => corpus.id),
    prompts: targets.flatMap(({ target }) => (typeof target === 'string' ? [target] : [])),
    routeTags: targets.flatMap(({ target }) => (typeof target === 'string' ? [] : [routeKey(target.tags)])),
    searchText: searchTextOf(textsIn(document).join('\n')),
  };
  return { document, columns };
}

async function prepare(save: Pick<Save, 'id' | 'source' | 'restores'> & { project: string }, db: Transaction) {
  const { project, source, restores } = save;
  const version = await compileDraft(db, project, source, restores);
  if (!restores) await checkRanges(db, project, source, version.prompt);
  return recordOf(save, version);
}

export const preparePrompt = task({ name: 'prompts.prepare', run: prepare });

function stale(id: string, base: Save['base'], revision: number | undefined) {
  const cause = !revision
    ? {
        en: `The prompt "${id}" does not exist, so it has no revision ${base}.`,
        zh: `提示词“${id}”不存在，也就没有修订 ${base}。`,
      }
    : base
      ? {
          en: `You edited revision ${base} of "${id}", but the latest is ${revision}.`,
          zh: `你编辑的是“${id}”的修订 ${base}，而最新的是修订 ${revision}。`,
        }
      : {
          en: `The prompt "${id}" already exists, at revision ${revision}.`,
          zh: `提示词“${id}”已存在，当前是修订 ${revision}。`,
        };
  const fix = revision
    ? {
        en: `Nothing was saved. Bring your changes into revision ${revision}, and save with it as "base".`,
        zh: `本次没有保存。请把你的修改合并到修订 ${revision} 后再保存。`,
      }
    : { en: 'Save without "base" to create it.', zh: '如需新建，请不带 base 保存。' };
  return new Problem(409, 'stale_revision', { cause, fix, values: { id, base, revision } });
}

/** Locks the prompt's row, so that of two saves from one revision the second sees the first. */
export async function lockPrompt(tx: Transaction, project: string, id: string) {
  const [current] = await tx.$queryRaw<{ revision: number; fingerprint: string }[]>`
    SELECT revision, fingerprint FROM "Prompt" WHERE project = ${project} AND id = ${id} FOR UPDATE`;
  return current;
}

export async function savePrompt(
  context: Pick<Context, 'db' | 'offload' | 'project' | 'actor'>,
  { id, source, base, note, mark, restores }: Save,
) {
  const { project } = context;
  const save = { project, id, source, restores };
  const { document, columns } = await (source.length > LARGE_SOURCE
    ? context.offload(preparePrompt, save)
    : prepare(save, context.db));
  const { fingerprint } = columns;

  return context.db.$transaction(async (tx) => {
    const current = await lockPrompt(tx, project, id);
    if ((base || undefined) !== current?.revision) throw stale(id, base, current?.revision);
    await refuseArchived(tx, project, [id]);
    // Numbers go on from those of a deleted prompt of the same id.
    const last = await tx.promptRevision.findFirst({ where: { project, prompt: id }, orderBy: { number: 'desc' } });
    if (current && last?.source === source) return current;

    const revision = (last?.number ?? 0) + 1;
    const authorId = context.actor.userId;
    const data = { ...columns, revision, authorId, updatedAt: new Date() };
    if (current) await tx.prompt.update({ where: { project_id: { project, id } }, data, select: { id: true } });
    else if (!(await tx.prompt.createMany({ data: { ...data, project, id }, skipDuplicates: true })).count)
      throw stale(id, base, (await lockPrompt(tx, project, id))?.revision);

    await storeVersion(tx, project, 'prompt', fingerprint, document);
    await tx.promptRevision.createMany({
      data: { project, prompt: id, number: revision, fingerprint, source, authorId, note, mark, restores },
    });
    await audit(tx, context, {
      action: restores ? 'prompt.restored' : 'prompt.saved',
      subject: `prompt:${id}`,
      before: current,
      after: { revision, fingerprint, restores },
      reason: note,
    });
    return { revision, fingerprint };
  });
}
