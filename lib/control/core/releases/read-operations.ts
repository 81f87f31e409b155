import { z } from 'zod';
import type { Prisma } from '@/lib/adapters/database/client';
import { environmentFilter } from '@/lib/control/base/access/authorize';
import { peopleNamed } from '@/lib/control/base/access/people';
import { reasonIn } from '@/lib/control/base/audit/audit';
import { ById, Position } from '@/lib/control/base/fields';
import { operation } from '@/lib/control/base/operation';
import { listOf, Moment, pageOf, paging } from '@/lib/control/base/paging';
import { type ReleaseState, STATES } from '@/lib/domain/release/state';
import { sampleInput } from '@/lib/domain/sandbox/sample-input';
import { loadLock } from '@/lib/serving/bundles/load';
import { loadPrompt } from '@/lib/serving/bundles/versions';
import { reviewOf } from './review';
import { findReachable, releaseSubject } from './store';
import { isOpen, statusOfRelease, viewRelease } from './view';
import { ReleaseSummary, ReleaseView } from './view-schema';

const OPEN: Prisma.ReleaseWhereInput = {
  OR: [{ state: { in: ['review', 'canary'] } }, { state: 'live', verdict: { path: ['do'], equals: 'alarm' } }],
};

export const listReleases = operation({
  name: 'releases.list',
  summary: 'Releases, newest first, each with its next step',
  route: 'GET /releases',
  permission: 'project:read',
  input: z.object({
    ...paging,
    cursor: Position,
    prompt: z.string().optional(),
    environment: z.string().optional(),
    state: z
      .enum([...STATES, 'open'])
      .optional()
      .describe('"open" is review, canary, and live with an alert'),
  }),
  output: listOf(ReleaseSummary),
  async handler({ limit, cursor, state, prompt, environment }, context) {
    const { db, project } = context;
    const found = await db.release.findMany({
      where: {
        project,
        prompt,
        environment: await environmentFilter(context, environment),
        ...(state === 'open' ? OPEN : { state }),
        number: { lt: cursor },
      },
      orderBy: { number: 'desc' },
      take: limit + 1,
    });
    const page = pageOf(found, limit, ({ number }) => String(number));
    const openers = page.items.map(({ openedById }) => openedById);
    const person = await peopleNamed(db, openers);
    const items = page.items.map(async (release) => {
      const review = isOpen(release) ? await reviewOf(context, release) : undefined;
      return { ...release, ...statusOfRelease(context, release, review), openedBy: person(release.openedById) };
    });
    return { ...page, items: await Promise.all(items) };
  },
});

export const getRelease = operation({
  name: 'releases.get',
  summary: 'A release: its state, changes, blockers, signatures and next step',
  route: 'GET /releases/{id}',
  permission: 'project:read',
  input: ById,
  output: ReleaseView,
  async handler({ id }, context) {
    await findReachable(context, id);
    return viewRelease(context, id);
  },
});

type Details = { percent?: number; state?: ReleaseState; because?: number; as?: string };

export const listReleaseEvents = operation({
  name: 'releases.events',
  summary: 'What happened to a release, newest first',
  route: 'GET /releases/{id}/events',
  permission: 'project:read',
  input: ById.extend({ ...paging, cursor: Position }),
  output: listOf(
    z.object({
      sequence: z.int(),
      at: Moment,
      event: z.string(),
      by: z.string().nullable().describe('Null when Reins acted by itself'),
      reason: z.string().nullable(),
      state: z.enum(STATES).optional(),
      percent: z.number().optional(),
      as: z.string().optional(),
      because: z.int().optional().describe('The number of the release that caused it'),
    }),
  ),
  async handler({ id, limit, cursor }, context) {
    const found = await context.db.auditEvent.findMany({
      where: {
        project: context.project,
        subject: releaseSubject(await findReachable(context, id)),
        sequence: { lt: cursor },
      },
      orderBy: { sequence: 'desc' },
      take: limit + 1,
    });
    const events = found.map((entry) => {
      const { sequence, at, action, actorName: by, after } = entry;
      const event = action.replace('release.', '');
      return { ...(after as Details | null), sequence, at, event, by, reason: reasonIn(context.locale, entry) };
    });
    return pageOf(events, limit, ({ sequence }) => String(sequence));
  },
});

export const getSampleInput = operation({
  name: 'releases.sample-input',
  summary: "Made-up values for the inputs that a release's prompts require, for a first call",
  route: 'GET /releases/{id}/sample-input',
  permission: 'project:read',
  input: ById,
  output: z.object({
    input: z.record(z.string(), z.unknown()),
    faults: z.array(z.string()).describe('Where no value could be made up, as for a pattern without an example'),
  }),
  async handler({ id }, context) {
    const { db, project, locale } = context;
    const lock = await loadLock(db, project, (await findReachable(context, id)).bundle);
    const prompts = await Promise.all(Object.values(lock.prompts).map((version) => loadPrompt(db, project, version)));
    const own = prompts.find((prompt) => prompt.id === lock.prompt)?.input_schema;
    const faultsIn = (values: object) => own?.check({ ...own.defaults, ...values }) ?? [];
    // A route's target checks the same input, so its fields go along where the prompt's own schema lets them.
    const alone = sampleInput(own?.json);
    const together = Object.assign({}, ...prompts.map(({ input_schema }) => sampleInput(input_schema?.json)), alone);
    const input = faultsIn(together).length > faultsIn(alone).length ? alone : together;
    return { input, faults: faultsIn(input).map(({ message }) => message[locale]) };
  },
});
