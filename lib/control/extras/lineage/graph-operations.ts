import { z } from 'zod';
import { withAuthors } from '@/lib/control/base/access/people';
import { operation } from '@/lib/control/base/operation';
import { listOf, Moment } from '@/lib/control/base/paging';
import { listBehind } from '@/lib/control/core/releases/behind';
import { openRelease } from '@/lib/control/core/releases/open';
import { ReleaseSummary } from '@/lib/control/core/releases/view-schema';
import { affectedBy } from '@/lib/domain/lineage/dependencies';
import { Dependency, LineageNode } from '@/lib/domain/lineage/node';
import { notFound, Problem } from '@/lib/domain/problem';
import { findPin } from '@/lib/domain/release/changes';
import { PROMPT } from '@/lib/serving/bundles/versions';
import { chosenEnvironment, InEnvironment } from './fields';
import { readGraph } from './graph';

export const getDependencies = operation({
  name: 'lineage.dependencies',
  summary: 'What depends on what, as saved now: routes, fragments, corpora and models',
  route: 'GET /dependencies',
  permission: 'project:read',
  input: InEnvironment,
  output: z.object({ nodes: z.array(LineageNode), edges: z.array(Dependency) }),
  handler: async ({ environment }, context) =>
    readGraph(context.db, { project: context.project, environment: await chosenEnvironment(context, environment) }),
});

const Source = InEnvironment.extend({ prompt: z.string().optional(), corpus: z.string().optional() });

export const getImpact = operation({
  name: 'lineage.impact',
  summary: 'The prompts and routes that a save of this prompt or corpus would affect. Changes nothing.',
  route: 'POST /impact',
  permission: 'project:read',
  input: Source.extend({ tags: z.array(z.string()).max(1000).default([]).describe("The draft's tags") }),
  output: z.object({
    prompts: z.array(LineageNode),
    routes: z.array(Dependency.pick({ from: true, to: true, when: true })),
  }),
  async handler({ prompt, corpus, tags, environment }, context) {
    if (!prompt === !corpus)
      throw new Problem(422, 'invalid_input', {
        cause: { en: 'Name one "prompt" or one "corpus".', zh: '请指定一个“prompt”或一个“corpus”。' },
      });
    const { nodes, edges } = await readGraph(context.db, {
      project: context.project,
      environment: await chosenEnvironment(context, environment),
      draft: prompt ? { id: prompt, tags } : undefined,
    });
    const source = prompt ? `prompt:${prompt}` : `corpus:${corpus}`;
    const { reached, routes } = affectedBy(edges, source);
    const idOf = (key: string) => key.slice('prompt:'.length);
    return {
      prompts: nodes.filter(({ key }) => key !== source && reached.has(key)),
      routes: routes.map(({ from, to, when }) => ({ from: idOf(from), to: idOf(to), when })),
    };
  },
});

export const releaseBehind = operation({
  name: 'lineage.release-behind',
  summary: 'Open a release for every live prompt that is behind and has none on its way',
  route: 'POST /behind/releases',
  permission: 'release:run',
  input: Source.extend({ note: z.string().max(2000).optional() }),
  output: listOf(
    z.object({
      prompt: z.string(),
      release: z.string().optional(),
      problem: z.string().optional().describe('Why this one could not be opened. The others still are.'),
    }),
  ),
  async handler({ note, ...source }, context) {
    const environment = await chosenEnvironment(context, source.environment);
    const behind = await listBehind.handler({ ...source, environment }, context);
    const items = [];
    for (const { prompt } of behind.items.filter(({ live, pending }) => live && !pending)) {
      try {
        const { id } = await openRelease(context, { prompt, environment, note, plan: 'suggested' });
        items.push({ prompt, release: id });
      } catch (error) {
        if (!(error instanceof Problem)) throw error;
        items.push({ prompt, problem: error.details.cause[context.locale] });
      }
    }
    return { items, next: null };
  },
});

const ReleaseMark = ReleaseSummary.pick({
  id: true,
  number: true,
  prompt: true,
  environment: true,
  state: true,
  percent: true,
  bundle: true,
});

export const getLineage = operation({
  name: 'lineage.versions',
  summary: "A prompt's revisions and releases, the latest first, each with where it came from",
  route: 'GET /prompts/{id}/lineage',
  permission: 'project:read',
  input: z.object({ id: z.string() }),
  output: z.object({
    revisions: z.array(
      z.object({
        number: z.int(),
        parent: z.int().nullable(),
        restores: z.int().nullable(),
        variant: z.object({ of: z.int(), goal: z.string() }).nullable(),
        author: z.string(),
        note: z.string().nullable(),
        createdAt: Moment,
      }),
    ),
    releases: z.array(
      ReleaseMark.extend({
        revision: z.int(),
        openedAt: Moment,
        returnedTo: z.string().nullable().describe('The release that served again when this one was rolled back'),
      }),
    ),
  }),
  async handler({ id: prompt }, { db, project, actor }) {
    const orderBy = { number: 'desc' } as const;
    const [revisions, releases, variants] = await Promise.all([
      db.promptRevision.findMany({ where: { project, prompt }, omit: { source: true }, orderBy }),
      db.release.findMany({ where: { project, prompt, environment: actor.key?.environment }, orderBy }),
      db.variant.findMany({
        where: { revision: { not: null }, search: { project, prompt } },
        select: { revision: true, search: { select: { revision: true, goal: true } } },
      }),
    ]);
    if (!revisions.length) throw notFound(PROMPT, prompt);
    const restored = await db.auditEvent.findMany({
      where: { project, action: 'release.restored', subject: { in: releases.map(({ id }) => `release:${id}`) } },
    });
    const returns = new Map(
      restored.map(({ after, subject }) => [(after as { because: number }).because, subject.slice('release:'.length)]),
    );
    const picked = new Map(variants.map(({ revision, search }) => [revision, { ...search, of: search.revision }]));
    return {
      revisions: (await withAuthors(db, revisions)).map((revision, at) => ({
        ...revision,
        parent: revisions[at + 1]?.number ?? null,
        variant: picked.get(revision.number) ?? null,
      })),
      releases: releases.map((release) => ({
        ...release,
        revision: findPin(release.contents, 'prompt', prompt)?.revision ?? 0,
        // A canary never displaced its baseline, so nothing had to be restored.
        returnedTo: release.state === 'rolled_back' ? (returns.get(release.number) ?? release.baselineId) : null,
      })),
    };
  },
});
