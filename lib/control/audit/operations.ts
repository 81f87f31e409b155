import { z } from 'zod';
import { operation } from '../operation';
import { listOf, Moment, pageOf, paging } from '../paging';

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

export const listAuditEvents = operation({
  name: 'audit.list',
  summary: 'The audit log, newest first',
  route: 'GET /audit',
  permission: 'project:read',
  input: z.object({
    ...paging,
    cursor: z
      .string()
      .regex(/^\d{1,9}$/)
      .optional(),
    subject: z.string().optional(),
    action: z.string().optional().describe('An action, or its start, such as "release."'),
    actorId: z.string().optional(),
  }),
  output: listOf(AuditEventView),
  async handler({ limit, cursor, subject, action, actorId }, { db, project }) {
    const found = await db.auditEvent.findMany({
      where: {
        project,
        subject,
        actorId,
        action: { startsWith: action },
        sequence: cursor ? { lt: Number(cursor) } : undefined,
      },
      orderBy: { sequence: 'desc' },
      take: limit + 1,
    });
    return pageOf(found, limit, ({ sequence }) => String(sequence));
  },
});
