import { z } from 'zod';
import { fingerprint } from './fingerprint';

/** An audit event as JSON, without the fields that it lacks. */
export type AuditChainEntry = Record<string, unknown> & { hash: string };

export const chainHash = (previous: string | undefined, event: object) =>
  fingerprint('audit', { previous: previous ?? null, event });

export const Verification = z.object({
  intact: z.boolean(),
  events: z.int().describe('How many were found whole'),
  head: z.string().nullable().describe('The latest hash. Keep it elsewhere, and pass it as "known" next time.'),
  brokenAt: z.int().nullable().describe('The first entry that was altered or removed'),
});

/** A chain alone cannot show that its end was cut off, or that it was rewritten whole. A `known` hash shows both. */
export async function verifyChain(
  entries: AsyncIterable<AuditChainEntry>,
  known?: string,
): Promise<z.infer<typeof Verification>> {
  let head: string | undefined;
  let events = 0;
  let knownSeen = !known;
  const result = (intact: boolean) => ({ intact, events, head: head ?? null, brokenAt: intact ? null : events + 1 });
  for await (const { hash, ...event } of entries) {
    if (event.sequence !== events + 1 || hash !== chainHash(head, event)) return result(false);
    head = hash;
    events++;
    knownSeen ||= head === known;
  }
  return result(knownSeen);
}
