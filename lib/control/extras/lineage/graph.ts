import { z } from 'zod';
import type { Database } from '@/lib/adapters/database/client';
import type { Prompt } from '@/lib/adapters/database/generated/client';
import { archivedIds } from '@/lib/control/core/bundles/archive';
import { readActive } from '@/lib/control/core/releases/behind';
import type { Dependency, LineageNode } from '@/lib/domain/lineage/node';
import { ModelSettings, modelsOf } from '@/lib/domain/prompt/sections/model';
import { type RouteTarget, routingFields } from '@/lib/domain/prompt/sections/routing';

const Links = z.object({ model: ModelSettings, ...routingFields });

type Saved = Pick<Prompt, 'id' | 'name' | 'revision' | 'tags' | 'corpora' | 'prompts'> & { links: unknown };
const keyOf = (kind: LineageNode['kind'], id: string) => `${kind}:${id}`;

function dependenciesOf({ id, corpora, prompts, links }: Saved, all: Saved[]): Dependency[] {
  const { model, routing_rules: rules, intent_model: judge } = Links.parse(links);
  const from = keyOf('prompt', id);
  const meantBy = (target: RouteTarget) =>
    typeof target === 'string'
      ? [target]
      : all.filter((one) => one.id !== id && target.tags.every((tag) => one.tags.includes(tag))).map((one) => one.id);
  const routes = rules.flatMap(({ target, name, intent, condition }) =>
    meantBy(target).map((to) => ({ to: keyOf('prompt', to), when: name ?? intent ?? condition?.source })),
  );
  // The column lists each route's target, and then each fragment.
  const fragments = prompts.slice(rules.filter(({ target }) => typeof target === 'string').length);
  const edges = (kind: Dependency['kind'], of: LineageNode['kind'], ids: string[]) =>
    [...new Set(ids)].map((to) => ({ from, to: keyOf(of, to), kind }));
  return [
    ...routes.map((route) => ({ ...route, from, kind: 'route' as const })),
    ...edges('fragment', 'prompt', fragments),
    ...edges('corpus', 'corpus', corpora),
    ...edges('model', 'model', [modelsOf(model), judge ?? []].flat()),
  ];
}

/** `draft` gives a prompt the tags that it is about to gain, and with them the routes that would find it. */
type Asked = { project: string; environment: string; draft?: { id: string; tags: string[] } };

/** What is saved now, and how it stands in one environment. */
export async function readGraph(db: Database, { project, environment, draft }: Asked) {
  const [prompts, corpora, active, archived] = await Promise.all([
    db.$queryRaw<Saved[]>`
        SELECT p.id, p.name, p.revision, p.tags, p.corpora, p.prompts,
          (SELECT jsonb_object_agg(key, value) FROM jsonb_each(v.content) WHERE key = ANY(${Object.keys(Links.shape)})) AS links
        FROM "Prompt" p JOIN "Version" v USING (project, fingerprint) WHERE project = ${project} ORDER BY p.id`,
    db.corpus.findMany({ where: { project }, select: { id: true, revision: true }, orderBy: { id: 'asc' } }),
    readActive(db, project),
    archivedIds(db, project),
  ]);
  prompts.find(({ id }) => id === draft?.id)?.tags.push(...(draft?.tags ?? []));

  const statuses = new Map<string, LineageNode['status']>(archived.map((id) => [keyOf('prompt', id), 'archived']));
  const live = active.filter((release) => release.environment === environment && release.state === 'live');
  for (const { contents } of live)
    for (const { kind, id } of contents) if (!statuses.has(`${kind}:${id}`)) statuses.set(`${kind}:${id}`, 'live');
  for (const { prompt, behind } of live.filter((release) => release.behind.length > 0))
    for (const { kind, id } of [...behind, { kind: 'prompt', id: prompt }]) statuses.set(`${kind}:${id}`, 'behind');

  const part = (kind: LineageNode['kind'], { id, name, revision }: Pick<Saved, 'id'> & Partial<Saved>): LineageNode => {
    const status = revision || kind === 'model' ? (statuses.get(keyOf(kind, id)) ?? null) : 'missing';
    return { key: keyOf(kind, id), kind, id, name: name ?? null, revision: revision ?? null, status };
  };
  const edges = prompts.flatMap((prompt) => dependenciesOf(prompt, prompts));
  const saved = [...prompts.map((one) => part('prompt', one)), ...corpora.map((one) => part('corpus', one))];
  const nodes = new Map(saved.map((node) => [node.key, node]));
  for (const { to, kind } of edges) {
    const of = kind === 'model' || kind === 'corpus' ? kind : 'prompt';
    if (!nodes.has(to)) nodes.set(to, part(of, { id: to.slice(of.length + 1) }));
  }
  return { nodes: [...nodes.values()], edges };
}
