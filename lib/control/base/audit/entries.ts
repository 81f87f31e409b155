import type { Database } from '@/lib/adapters/database/client';
import type { AuditChainEntry } from '@/lib/domain/audit-chain';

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
