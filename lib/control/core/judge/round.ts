import type { Database } from '@/lib/adapters/database/client';
import type { RatioDefinition } from '@/lib/domain/ratio-definitions/definition';
import type { Services } from '@/lib/serving/platform/services';
import { readMeasuredDefinitions } from '@/lib/serving/ratios/definitions';
import type { Backoff } from './backoff';
import type { Judges } from './turns';

/** The most calls of one kind that a replica makes at once for a project. */
export const AT_ONCE = 8;

/** One that is retired is still judged for the canary that started with it. */
export type JudgedDefinition = RatioDefinition & { createdAt: Date; retiredAt: Date | null };

/** What one round of a project's judging works with. */
export type Round = {
  services: Services;
  project: string;
  definitions: JudgedDefinition[];
  /** When they were read. A later turn may have more. */
  readAt: Date;
  judges: Judges;
  backoff: Backoff;
  signal: AbortSignal;
};

export async function readJudgedDefinitions(db: Database, project: string): Promise<JudgedDefinition[]> {
  const judged = (await readMeasuredDefinitions(db, project)).filter(({ judge }) => judge);
  const rows = await db.ratioDefinition.findMany({
    where: { number: { in: judged.map(({ number }) => number) } },
    select: { number: true, createdAt: true, retiredAt: true },
  });
  return judged.flatMap((one) => rows.filter(({ number }) => number === one.number).map((row) => ({ ...one, ...row })));
}
