import type { Database, Transaction } from '@/lib/adapters/database/client';
import type { AlertDesk } from '@/lib/adapters/database/generated/client';
import { rulesOf } from '@/lib/domain/alerts/rules';
import { ratiosOf } from '@/lib/domain/ratio-definitions/catalog';
import type { Services } from '@/lib/serving/platform/services';
import { readDefinitions } from '@/lib/serving/ratios/definitions';

export type AlertSettings = AlertDesk;

export async function alertSettingsOf(db: Transaction, project: string) {
  const found = await db.alertDesk.findUnique({ where: { project } });
  if (found) return found;
  await db.alertDesk.createMany({ data: { project }, skipDuplicates: true });
  return db.alertDesk.findUniqueOrThrow({ where: { project } });
}

export const readRules = async (db: Transaction, project: string) =>
  new Map(rulesOf(ratiosOf(await readDefinitions(db, project))).map((rule) => [rule.id, rule]));

/** Runs `act` with the settings locked and as they then are. Replicas take turns here, so only one of them fires. */
export const withAlertLock = <Result>(
  db: Database,
  project: string,
  act: (tx: Transaction, settings: AlertSettings) => Promise<Result>,
) =>
  db.$transaction(async (tx) => {
    await alertSettingsOf(tx, project);
    await tx.$queryRaw`SELECT 1 FROM "AlertDesk" WHERE project = ${project} FOR UPDATE`;
    return act(tx, await alertSettingsOf(tx, project));
  });

/** One project's failure leaves the others their turn. */
export const forEachProject =
  (work: (services: Services, settings: AlertSettings) => Promise<unknown>) => async (services: Services) => {
    for (const { id } of await services.db.project.findMany()) {
      await work(services, await alertSettingsOf(services.db, id)).catch((error) =>
        services.log.error({ err: error, project: id }, "Could not attend to a project's alerts"),
      );
    }
  };
