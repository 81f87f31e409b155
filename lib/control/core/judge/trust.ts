import { select, type Transaction } from '@/lib/adapters/database/client';
import { agreementOf, type Comparison } from '@/lib/domain/judge/agreement';
import type { RatioDefinition } from '@/lib/domain/ratio-definitions/definition';

export type Judged = Pick<RatioDefinition, 'id' | 'number'>;
type Place = { environment?: string; prompt?: string };

const MOST_COMPARED = 5000;
/** Enough that several prompts' judges do not take turns at being the usual one. */
const RECENT_VERDICTS = 200;

/** SQL for each turn's last label for the ratio `$2` of the project `$1`, under the definition `$3` or an earlier one. */
export const LAST_LABELS = `
  SELECT DISTINCT ON ("requestId") * FROM "Label"
  WHERE project = $1 AND ratio = $2 AND number <= $3 AND met IS NOT NULL ORDER BY "requestId", number DESC`;

/** Labels beside the verdicts on the same turns, the latest first. Neither holds text, so both outlive the turn. */
export const readComparisons = (db: Transaction, project: string, { id, number }: Judged) =>
  select<Comparison & { model: string }>(
    db,
    `SELECT label.met, verdict.met AS judged, model,
      CASE WHEN label.number <> $3 OR (drawn AND origin = 'label') THEN 'carried' WHEN drawn THEN 'drawn' ELSE 'picked' END AS source
    FROM (${LAST_LABELS}) AS label
    JOIN "Judgement" AS verdict ON verdict.number = $3 AND verdict."requestId" = label."requestId" AND verdict.met IS NOT NULL
    ORDER BY label.at DESC LIMIT ${MOST_COMPARED}`,
    project,
    id,
    number,
  );

/** The model that gave a prompt's latest verdict. Of several prompts, that of the most judged. */
export async function readUsualModel(db: Transaction, number: number, { environment, prompt }: Place = {}) {
  const [usual] = await select<{ model: string | null }>(
    db,
    `SELECT mode() WITHIN GROUP (ORDER BY model) AS model FROM (
      SELECT first_value(model) OVER (PARTITION BY environment, prompt ORDER BY "startedAt" DESC) AS model FROM (
        SELECT * FROM "Judgement" WHERE number = $1 AND met IS NOT NULL AND origin <> 'label'
          AND environment = coalesce($2, environment) AND prompt = coalesce($3, prompt)
        ORDER BY "startedAt" DESC LIMIT ${RECENT_VERDICTS}) AS latest) AS judges`,
    number,
    environment ?? null,
    prompt ?? null,
  );
  return usual?.model ?? undefined;
}

/**
 * The numbers of the judged definitions whose agreement with people has been measured and is good. Trust is earned by
 * one sentence and one model, so give the `place` whose judge is meant.
 */
export async function readTrusted(
  db: Transaction,
  project: string,
  definitions: Pick<RatioDefinition, 'id' | 'number' | 'judge'>[],
  place?: Place,
): Promise<Set<number>> {
  const trusted = new Set<number>();
  for (const definition of definitions.filter(({ judge }) => judge)) {
    const compared = await readComparisons(db, project, definition);
    if (compared.length === 0) continue;
    const usual = await readUsualModel(db, definition.number, place);
    if (agreementOf(compared.filter(({ model }) => model === usual)).trust === 'good') trusted.add(definition.number);
  }
  return trusted;
}
