import { z } from 'zod';
import type { Database } from '@/lib/adapters/database/client';
import type { AuditEvent } from '@/lib/adapters/database/generated/client';
import { fingerprint } from '@/lib/domain/fingerprint';
import { task } from '../background';

const PAGE = 2000;

export const chainHash = (previous: string | undefined, event: object) =>
  fingerprint('audit', { previous: previous ?? null, event });

/** An event as it was hashed: its JSON, without the hash or the fields that it lacks. */
export const hashedPart = ({ hash: _, ...event }: AuditEvent): object =>
  JSON.parse(JSON.stringify(Object.fromEntries(Object.entries(event).filter(([, value]) => value !== null))));

export async function* eventsInOrder(db: Database, where: object) {
  for (let after = 0; ; ) {
    const page = await db.auditEvent.findMany({
      where: { ...where, sequence: { gt: after } },
      orderBy: { sequence: 'asc' },
      take: PAGE,
    });
    yield* page;
    if (page.length < PAGE) return;
    after = page.at(-1)?.sequence ?? after;
  }
}

export const Verification = z.object({
  intact: z.boolean(),
  events: z.int().describe('How many were found whole'),
  head: z.string().nullable().describe('The latest hash. Keep it elsewhere, and pass it as "known" next time.'),
  brokenAt: z.int().nullable().describe('The first entry that was altered or removed'),
});

/** A chain alone cannot show that its end was cut off, or that it was rewritten whole. A `known` hash shows both. */
export const verifyChain = task({
  name: 'audit.verify',
  async run({ project, known }: { project: string; known?: string }, db): Promise<z.infer<typeof Verification>> {
    let head: string | undefined;
    let events = 0;
    let knownSeen = !known;
    const broken = () => ({ intact: false, events, head: head ?? null, brokenAt: events + 1 });
    for await (const event of eventsInOrder(db, { project })) {
      if (event.sequence !== events + 1 || event.hash !== chainHash(head, hashedPart(event))) return broken();
      head = event.hash;
      events++;
      knownSeen ||= head === known;
    }
    return knownSeen ? { intact: true, events, head: head ?? null, brokenAt: null } : broken();
  },
});
