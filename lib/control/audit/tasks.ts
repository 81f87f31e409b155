import { FORMATS, writeCsv } from '@/lib/adapters/files/write';
import { type Entry, verifyChain } from '@/lib/domain/audit-chain';
import { task } from '../background';
import { entriesInOrder } from './entries';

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
