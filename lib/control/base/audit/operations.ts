import { z } from 'zod';
import { operation } from '@/lib/control/base/operation';
import { listOf, Moment, pageOf, serialPaging } from '@/lib/control/base/paging';
import { Verification } from '@/lib/domain/audit-chain';
import { Instant } from '@/lib/domain/scalars';
import { reasonIn } from './audit';
import { verifyStoredLog, writeAuditLog } from './entries';

const AuditEventView = z.object({
  sequence: z.int(),
  at: Moment,
  actorId: z.string().nullable(),
  actorName: z.string().nullable(),
  keyId: z.string().nullable(),
  action: z.string(),
  subject: z.string(),
  before: z.unknown(),
  after: z.unknown(),
  reason: z.string().nullable(),
  hash: z.string(),
});

const Filters = z.object({
  subject: z.string().optional(),
  action: z.string().optional().describe('An action, or its start, such as "release."'),
  actorId: z.string().optional(),
  from: Instant.optional(),
  to: Instant.optional(),
});

const matching = (project: string, { subject, action, actorId, from, to }: z.infer<typeof Filters>) => ({
  project,
  subject,
  actorId,
  action: { startsWith: action },
  at: { gte: from, lt: to },
});

export const listAuditEvents = operation({
  name: 'audit.list',
  summary: 'The audit log, newest first',
  route: 'GET /audit',
  permission: 'project:read',
  input: Filters.extend(serialPaging),
  output: listOf(AuditEventView),
  async handler({ limit, cursor, ...filters }, { db, project, locale }) {
    const found = await db.auditEvent.findMany({
      where: { ...matching(project, filters), sequence: cursor ? { lt: Number(cursor) } : undefined },
      orderBy: { sequence: 'desc' },
      take: limit + 1,
    });
    const events = found.map((event) => ({ ...event, reason: reasonIn(locale, event) }));
    return pageOf(events, limit, ({ sequence }) => String(sequence));
  },
});

export const exportAuditLog = operation({
  name: 'audit.export',
  summary: 'Download the audit log, oldest first',
  route: 'GET /audit/export',
  permission: 'project:read',
  input: Filters.extend({ format: z.enum(['csv', 'jsonl']).default('csv') }),
  output: z.file(),
  async handler({ format, ...filters }, { offload, project, locale }) {
    const { bytes, type } = await offload(writeAuditLog, { where: matching(project, filters), format, locale });
    return new File([new Uint8Array(bytes)], `audit-${project}.${format}`, { type });
  },
});

export const verifyAuditLog = operation({
  name: 'audit.verify',
  summary: "Check the audit log's hash chain",
  route: 'GET /audit/verify',
  permission: 'project:read',
  input: z.object({
    known: z.string().optional().describe('A hash from an earlier check, which must still be in the chain'),
  }),
  output: Verification,
  handler: ({ known }, { offload, project }) => offload(verifyStoredLog, { project, known }),
});
