import { z } from 'zod';
import type { Transaction } from '@/lib/adapters/database/client';
import { operation } from '@/lib/control/base/operation';
import { Moment } from '@/lib/control/base/paging';
import { byStage, LeadTimeStage, type Milestones, stagesOf } from '@/lib/domain/lineage/lead-time';
import { median, sum } from '@/lib/domain/statistics/averages';
import { DAY_MS } from '@/lib/domain/time';
import { chosenEnvironment, InEnvironment } from './fields';

const MOST_RELEASES = 2000;
const MOST_LISTED = 50;

type Row = { id: string; number: number; prompt: string } & Record<'openedAt' | 'startedAt' | 'liveAt', Date> &
  Record<'testedAt' | 'signedAt' | 'admittedAt', Date[]> & { editedAt: Date | null; votes: [string, string][] };
type Asked = { project: string; environment: string; prompt: string | null; since: Date };

/**
 * The first edit is the earliest save, since the baseline's, of anything that the release changed. A shared corpus that
 * it merely starts to use was not edited for it.
 */
const readTimelines = (db: Transaction, { project, environment, prompt, since }: Asked) => db.$queryRaw<Row[]>`
  SELECT r.id, r.number, r.prompt, r."openedAt", r."startedAt", r."liveAt",
    (SELECT min(CASE pin.kind
        WHEN 'prompt' THEN (SELECT "createdAt" FROM "PromptRevision" p
          WHERE p.project = r.project AND p.prompt = pin.id AND p.number = coalesce(old.revision, 0) + 1)
        WHEN 'corpus' THEN (SELECT "createdAt" FROM "CorpusRevision" c
          WHERE c.project = r.project AND c.corpus = pin.id AND c.number = old.revision + 1) END)
      FROM jsonb_to_recordset(r.contents) pin(kind text, id text, fingerprint text)
      LEFT JOIN jsonb_to_recordset(baseline.contents) old(kind text, id text, fingerprint text, revision int) USING (kind, id)
      WHERE pin.fingerprint <> old.fingerprint OR (old.revision IS NULL AND pin.kind = 'prompt' AND pin.id = r.prompt)
    ) AS "editedAt",
    ARRAY(SELECT "finishedAt" FROM "SandboxRun" WHERE "releaseId" = r.id AND "finishedAt" IS NOT NULL) AS "testedAt",
    ARRAY(SELECT at FROM "Signature" WHERE "releaseId" = r.id AND digest = r.terms ->> 'digest') AS "signedAt",
    ARRAY(SELECT at FROM "AuditEvent"
      WHERE project = r.project AND subject = 'release:' || r.id AND action = 'release.admitted'
        AND "actorId" IS NOT NULL) AS "admittedAt",
    (SELECT coalesce(jsonb_agg(jsonb_build_array("openedAt", "decidedAt")), '[]') FROM "Motion"
      WHERE project = r.project AND environment = r.environment AND "decidedAt" IS NOT NULL
        AND proposals @> jsonb_build_array(jsonb_build_object('bundle', r.bundle))) AS votes
  FROM "Release" r LEFT JOIN "Release" baseline ON baseline.id = r."baselineId"
  WHERE r.project = ${project} AND r.environment = ${environment} AND r."liveAt" >= ${since}
    AND r.prompt = coalesce(${prompt}, r.prompt)
  ORDER BY r."liveAt" DESC LIMIT ${MOST_RELEASES}`;

const timelineOf = (row: Row): Milestones => ({
  editedAt: +(row.editedAt ?? row.openedAt),
  openedAt: +row.openedAt,
  testedAt: row.testedAt.map(Number),
  signedAt: row.signedAt.map(Number),
  // A committee without seats admits with no vote.
  votes: [...row.votes, ...row.admittedAt.map((at) => [at, at] as const)].map(([from, to]) => [
    +new Date(from),
    +new Date(to),
  ]),
  startedAt: +row.startedAt,
  liveAt: +row.liveAt,
});

const Stages = z.record(LeadTimeStage, z.number());

export const getLeadTime = operation({
  name: 'lineage.lead-time',
  summary: 'The milliseconds from first edit to live, in each stage, for the releases that went live lately',
  route: 'GET /lead-time',
  permission: 'project:read',
  input: InEnvironment.extend({
    prompt: z.string().optional(),
    days: z.coerce.number<number>().int().min(1).max(3660).default(90),
  }),
  output: z.object({
    count: z.int(),
    medianMs: z.number(),
    mean: Stages,
    median: Stages,
    latest: z.array(
      z.object({ id: z.string(), number: z.int(), prompt: z.string(), liveAt: Moment, ms: z.number(), stages: Stages }),
    ),
  }),
  async handler({ prompt = null, days, ...input }, context) {
    const environment = await chosenEnvironment(context, input.environment);
    const since = new Date(Date.now() - days * DAY_MS);
    const rows = await readTimelines(context.db, { project: context.project, environment, prompt, since });
    const releases = rows.map((release) => {
      const stages = stagesOf(timelineOf(release));
      return { ...release, stages, ms: sum(Object.values(stages)) };
    });
    const spentIn = (stage: LeadTimeStage) => releases.map(({ stages }) => stages[stage]);
    return {
      count: releases.length,
      medianMs: median(releases.map(({ ms }) => ms)),
      mean: byStage((stage) => sum(spentIn(stage)) / (releases.length || 1)),
      median: byStage((stage) => median(spentIn(stage))),
      latest: releases.slice(0, MOST_LISTED),
    };
  },
});
