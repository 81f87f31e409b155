import { audit } from '@/lib/control/base/audit/audit';
import type { Context } from '@/lib/control/base/operation';
import { type BaseState, lockSettings, refuseStale } from '@/lib/control/base/stale';
import { hooks } from '@/lib/serving/platform/hooks';
import { readPlugin } from '@/lib/serving/plugins/port';
import { inspectPlugin } from './inspect';

export function storePlugin(
  context: Pick<Context, 'db' | 'project' | 'actor'>,
  id: string,
  version: Awaited<ReturnType<typeof inspectPlugin>>,
  base?: BaseState,
) {
  const { project, actor } = context;
  const { fingerprint } = version;
  const installed = { fingerprint, installedBy: actor.name, installedAt: new Date() };
  return context.db.$transaction(async (tx) => {
    await lockSettings(tx, project);
    await tx.pluginVersion.createMany({ data: { project, ...version }, skipDuplicates: true });
    // The first reading stands, so that one fingerprint never has two sets of permissions.
    const { outline } = await readPlugin(tx, project, fingerprint);
    const where = { project_id: { project, id } };
    const before = (await tx.plugin.findUnique({ where, select: { fingerprint: true } })) ?? undefined;
    refuseStale(base, before ?? null);
    const plugin = await tx.plugin.upsert({ where, create: { project, id, ...installed }, update: installed });
    const after = { fingerprint, permissions: outline.manifest.permissions, webhooks: outline.manifest.webhooks };
    await audit(tx, context, { action: 'plugin.installed', subject: `plugin:${id}`, before, after });
    return { ...plugin, ...outline };
  });
}

export const pluginImportHooks = hooks({
  async readPlugin(db, source) {
    const version = await inspectPlugin(db, source);
    return { fingerprint: version.fingerprint, install: (by, id) => storePlugin(by, id, version) };
  },
});
