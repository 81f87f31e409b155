import type { Database } from '@/lib/adapters/database/client';
import { FORMATS, writeCsv } from '@/lib/adapters/files/write';
import { type Entry, verifyChain } from '@/lib/domain/audit-chain';
import { task } from '../background';

const PAGE = 2000;
const COLUMNS = [
  'sequence',
  'at',
  'actorName',
  'actorId',
  'keyId',
  'action',
  'subject',
  'reason',
  'before',
  'after',
  'hash',
];

async function* entriesInOrder(db: Database, where: object): AsyncGenerator<Entry> {
  for (let after = 0; ; ) {
    const page = await db.auditEvent.findMany({
      where: { ...where, sequence: { gt: after } },
      orderBy: { sequence: 'asc' },
      take: PAGE,
    });
    for (const { hash, sequence, at, ...rest } of page) {
      const present = Object.entries(rest).filter(([, value]) => value !== null);
      yield { sequence, at: at.toISOString(), ...Object.fromEntries(present), hash };
      after = sequence;
    }
    if (page.length < PAGE) return;
  }
}

export const verifyStoredLog = task({
  name: 'audit.verify',
  run: ({ project, known }: { project: string; known?: string }, db) =>
    verifyChain(entriesInOrder(db, { project }), known),
});

const cellOf = (value: unknown) => (typeof value === 'string' ? value : (JSON.stringify(value) ?? ''));

export const writeAuditLog = task({
  name: 'audit.export',
  async run({ where, format }: { where: object; format: 'csv' | 'jsonl' }, db) {
    const entries: Entry[] = [];
    for await (const entry of entriesInOrder(db, where)) entries.push(entry);
    const bytes =
      format === 'csv'
        ? writeCsv([COLUMNS, ...entries.map((entry) => COLUMNS.map((column) => cellOf(entry[column])))])
        : Buffer.from(entries.map((entry) => `${JSON.stringify(entry)}\n`).join(''));
    return { bytes, type: FORMATS[format].type };
  },
});
