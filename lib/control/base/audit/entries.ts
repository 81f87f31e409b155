import type { Database } from '@/lib/adapters/database/client';
import { EXPORT_FORMATS, writeCsv } from '@/lib/adapters/files/write';
import { type AuditChainEntry, verifyChain } from '@/lib/domain/audit-chain';
import type { Locale } from '@/lib/domain/wording';
import { task } from '@/lib/serving/platform/background';
import { reasonIn } from './audit';

const PAGE = 2000;

export async function* entriesInOrder(db: Database, where: object): AsyncGenerator<AuditChainEntry> {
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

export const verifyStoredLog = task({
  name: 'audit.verify',
  run: ({ project, known }: { project: string; known?: string }, db) =>
    verifyChain(entriesInOrder(db, { project }), known),
});

const cellOf = (value: unknown) => (typeof value === 'string' ? value : (JSON.stringify(value) ?? ''));

export const writeAuditLog = task({
  name: 'audit.export',
  async run({ where, format, locale }: { where: object; format: 'csv' | 'jsonl'; locale: Locale }, db) {
    const entries: AuditChainEntry[] = [];
    for await (const entry of entriesInOrder(db, where)) entries.push(entry);
    const cellsOf = (entry: AuditChainEntry) =>
      COLUMNS.map((column) => cellOf(column === 'reason' ? (reasonIn(locale, entry) ?? '') : entry[column]));
    const bytes =
      format === 'csv'
        ? writeCsv([COLUMNS, ...entries.map(cellsOf)])
        : Buffer.from(entries.map((entry) => `${JSON.stringify(entry)}\n`).join(''));
    return { bytes, type: EXPORT_FORMATS[format].type };
  },
});
