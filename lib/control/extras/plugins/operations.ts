import { z } from 'zod';
import { audit } from '@/lib/control/base/audit/audit';
import { operation } from '@/lib/control/base/operation';
import { listOf, Moment, pageOf, paging } from '@/lib/control/base/paging';
import { BaseState } from '@/lib/control/base/stale';
import { Name } from '@/lib/domain/name';
import { worded } from '@/lib/domain/parse';
import { notFound } from '@/lib/domain/problem';
import { PluginOutline } from '@/lib/runtime/ports/plugins';
import { readPlugin } from '@/lib/serving/plugins/port';
import { inspectPlugin } from './inspect';
import { storePlugin } from './install';

const PLUGIN = { en: 'plugin', zh: '插件' };

const Source = z
  .string()
  .min(1)
  .max(500_000)
  .refine(
    (source) => !/[\0\p{Cs}]/u.test(source),
    worded({ en: 'This is not a text file of JavaScript.', zh: '这不是 JavaScript 文本文件。' }),
  )
  .describe('One JavaScript module');

const Inspected = PluginOutline.extend({ fingerprint: z.string() });
const PluginView = Inspected.extend({ id: z.string(), installedBy: z.string(), installedAt: Moment });

export const listPlugins = operation({
  name: 'plugins.list',
  summary: 'The installed plugins, with what each may do',
  route: 'GET /plugins',
  permission: 'project:read',
  input: z.object(paging),
  output: listOf(PluginView),
  async handler({ limit, cursor }, { db, project }) {
    const found = await db.plugin.findMany({
      where: { project, id: { gt: cursor } },
      orderBy: { id: 'asc' },
      take: limit + 1,
    });
    const versions = await db.pluginVersion.findMany({
      where: { project, fingerprint: { in: found.map(({ fingerprint }) => fingerprint) } },
      omit: { source: true },
    });
    const outlines = new Map(versions.map(({ fingerprint, outline }) => [fingerprint, outline]));
    const views = found.map((plugin) => ({ ...plugin, ...(outlines.get(plugin.fingerprint) as Column.PluginOutline) }));
    return pageOf(views, limit, ({ id }) => id);
  },
});

export const getPlugin = operation({
  name: 'plugins.get',
  summary: 'A plugin with its source',
  route: 'GET /plugins/{id}',
  permission: 'connection:manage',
  input: z.object({ id: Name }),
  output: PluginView.extend({ source: z.string() }),
  async handler({ id }, { db, project }) {
    const plugin = await db.plugin.findUnique({ where: { project_id: { project, id } } });
    if (!plugin) throw notFound(PLUGIN, id);
    const { source, outline } = await readPlugin(db, project, plugin.fingerprint);
    return { ...plugin, ...outline, source };
  },
});

export const previewPlugin = operation({
  name: 'plugins.inspect',
  summary: 'What a plugin declares and exports. Installs nothing.',
  route: 'POST /plugins/inspect',
  permission: 'connection:manage',
  input: z.object({ source: Source }),
  output: Inspected,
  async handler({ source }, { db }) {
    const { fingerprint, outline } = await inspectPlugin(db, source);
    return { fingerprint, ...outline };
  },
});

export const installPlugin = operation({
  name: 'plugins.install',
  summary: 'Install a plugin or a new version of it. It reaches customers only through a release.',
  route: 'PUT /plugins/{id}',
  permission: 'connection:manage',
  input: z.object({ id: Name, source: Source, base: BaseState }),
  output: PluginView,
  handler: async ({ id, source, base }, context) =>
    storePlugin(context, id, await inspectPlugin(context.db, source), base),
});

export const removePlugin = operation({
  name: 'plugins.remove',
  summary: 'Remove a plugin. Bundles that were released with it keep the version that they pin.',
  route: 'DELETE /plugins/{id}',
  permission: 'connection:manage',
  input: z.object({ id: Name }),
  output: z.object({ id: z.string() }),
  handler: ({ id }, context) =>
    context.db.$transaction(async (tx) => {
      const { count } = await tx.plugin.deleteMany({ where: { project: context.project, id } });
      if (!count) throw notFound(PLUGIN, id);
      await audit(tx, context, { action: 'plugin.removed', subject: `plugin:${id}` });
      return { id };
    }),
});
