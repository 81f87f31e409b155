import { stringify } from 'yaml';
import { writeCsv } from '@/lib/adapters/files/write';
import type { AddFile } from '@/lib/adapters/transfer/zip';
import { entriesInOrder } from '@/lib/control/base/audit/entries';
import { type ExportSource, jsonLine } from './histories';

/** Fields are named one by one, so that a secret added to a table later stays out. */
const fields = <const Name extends string>(...names: Name[]) =>
  Object.fromEntries(names.map((name) => [name, true])) as Record<Name, true>;

export async function exportSettings(add: AddFile, { db, project }: ExportSource) {
  const all = { where: { project }, orderBy: { id: 'asc' } } as const;
  const settings = {
    environments: await db.environment.findMany({ ...all, select: fields('id', 'policy', 'idleHours') }),
    providers: await db.provider.findMany({ ...all, select: fields('id', 'kind', 'baseUrl') }),
    models: await db.modelSetting.findMany({
      where: { project },
      select: fields('model', 'inputPrice', 'outputPrice', 'cachedPrice'),
    }),
  };
  for (const [name, list] of Object.entries(settings))
    if (list.length) await add(`settings/${name}.yaml`, [stringify(list)]);
}

const PERSON = /^(user|author|\w+By)Id$/;

/** For Excel: people by name, times in UTC, and anything nested as JSON. */
function tableOf(records: Record<string, unknown>[], { nameOf }: ExportSource): string {
  const columns = [...new Set(records.flatMap(Object.keys))];
  function cellOf(column: string, value: unknown) {
    if (value instanceof Date) return value.toISOString();
    if (typeof value === 'string') return PERSON.test(column) ? nameOf(value) : value;
    return value === null || value === undefined ? '' : JSON.stringify(value);
  }
  const rows = records.map((record) => columns.map((column) => cellOf(column, record[column])));
  return writeCsv([columns.map((column) => column.replace(PERSON, '$1')), ...rows]).toString();
}

function recordReaders({ db, project }: ExportSource) {
  const numbered = { where: { project }, orderBy: { number: 'asc' } } as const;
  const dated = { where: { project }, orderBy: { createdAt: 'asc' } } as const;
  return {
    releases: () =>
      db.release.findMany({
        ...numbered,
        select: {
          ...fields('number', 'prompt', 'environment', 'state', 'note', 'openedById', 'openedAt', 'startedAt'),
          ...fields('liveAt', 'endedAt', 'percent', 'emergency', 'bundle', 'contents', 'id'),
        },
      }),
    signatures: () => db.$queryRaw<Record<string, unknown>[]>`
      SELECT number AS release, prompt, environment, "userId", role, at, reason, bundle, digest
      FROM "Signature" JOIN "Release" ON id = "releaseId" WHERE project = ${project} ORDER BY number, at`,
    'release-comments': () => db.$queryRaw<Record<string, unknown>[]>`
      SELECT number AS release, prompt, "authorId", c.at, text, "asksChanges"
      FROM "ReleaseComment" c JOIN "Release" r ON r.id = "releaseId" WHERE r.project = ${project} ORDER BY c.id`,
    motions: () =>
      db.motion.findMany({
        ...numbered,
        select: {
          ...fields('number', 'kind', 'state', 'environment', 'prompts', 'reason', 'openedById', 'openedAt'),
          ...fields('decidedAt', 'quorum', 'proposals', 'checklist', 'policy', 'waived'),
        },
      }),
    votes: async () =>
      (await db.motion.findMany({ ...numbered, select: fields('number', 'votes') })).flatMap(({ number, votes }) =>
        votes.map((vote: object) => ({ motion: number, ...vote })),
      ),
    meetings: () =>
      db.meeting.findMany({ ...numbered, select: fields('number', 'title', 'heldAt', 'attendees', 'notes', 'record') }),
    withdrawals: () =>
      db.withdrawal.findMany({ where: { project }, select: fields('fingerprint', 'reason', 'userId', 'at') }),
    'row-comments': () =>
      db.corpusComment.findMany({
        ...dated,
        select: fields('corpus', 'rowId', 'authorId', 'createdAt', 'text', 'resolvedAt'),
      }),
    'quality-waivers': () =>
      db.qualityWaiver.findMany({ ...dated, select: fields('corpus', 'check', 'reason', 'authorId', 'createdAt') }),
    'write-ups': () =>
      db.writeUp.findMany({
        ...dated,
        select: fields('title', 'prompt', 'authorId', 'createdAt', 'layer', 'symptom', 'diff', 'result', 'lesson'),
      }),
  };
}

async function* auditLines({ db, project }: ExportSource) {
  for await (const entry of entriesInOrder(db, { project })) yield jsonLine(entry);
}

export async function exportRecords(add: AddFile, source: ExportSource) {
  for (const [name, read] of Object.entries(recordReaders(source))) {
    const records = await read();
    if (records.length) await add(`records/${name}.csv`, [tableOf(records, source)]);
  }
  await add('records/audit.jsonl', auditLines(source));
}
