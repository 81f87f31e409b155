import { FORMATS, writeCsv } from '@/lib/adapters/files/write';
import { task } from '../background';
import { eventsInOrder, hashedPart } from './chain';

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

const cellOf = (value: unknown) => (typeof value === 'string' ? value : (JSON.stringify(value) ?? ''));

export const writeAuditLog = task({
  name: 'audit.export',
  async run({ where, format }: { where: object; format: 'csv' | 'jsonl' }, db) {
    const events: Record<string, unknown>[] = [];
    for await (const event of eventsInOrder(db, where)) events.push({ ...hashedPart(event), hash: event.hash });
    const bytes =
      format === 'csv'
        ? writeCsv([COLUMNS, ...events.map((event) => COLUMNS.map((column) => cellOf(event[column])))])
        : Buffer.from(events.map((event) => `${JSON.stringify(event)}\n`).join(''));
    return { bytes, type: FORMATS[format].type };
  },
});
