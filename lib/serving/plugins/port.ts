import { randomInt, randomUUID } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { Transaction } from '@/lib/adapters/database/client';
import { createPluginRunner, type WebhookAnswer } from '@/lib/adapters/quickjs/threads';
import type { Wording } from '@/lib/domain/wording';
import { hashKey } from '@/lib/runtime/actions/keys';
import type { PluginOutline, Plugins } from '@/lib/runtime/ports/plugins';
import type { Platform } from '../platform/services';
import type { CallWebhook } from '../webhooks/call';

const MOST_CALLS = 5;
const WEBHOOK_TIMEOUT_MS = 5000;

type Version = { source: string; outline: PluginOutline };

export const savedPlugin = (project: string, fingerprint: string) => `plugin-${hashKey(project, fingerprint)}`;

export const readPlugin = (db: Transaction, project: string, fingerprint: string): Promise<Version> =>
  db.pluginVersion.findUniqueOrThrow({
    where: { project_fingerprint: { project, fingerprint } },
    select: { source: true, outline: true },
  });

export function createPlugins({ db, snapshot }: Platform, callWebhook: CallWebhook): Plugins {
  const runInThread = db.caches.of(createPluginRunner);
  const versions = new LRUCache<string, Version, { project: string; fingerprint: string }>({
    max: 200,
    fetchMethod: (_key, _stale, { context: { project, fingerprint } }) =>
      snapshot.read<Version>(savedPlugin(project, fingerprint)).catch(() => readPlugin(db, project, fingerprint)),
  });
  const load = (project: string, fingerprint: string) =>
    versions.forceFetch(`${fingerprint} ${project}`, { context: { project, fingerprint } });

  return {
    outline: async (project, fingerprint) => (await load(project, fingerprint)).outline,

    async call({ project, fingerprint, path, argument, runId }) {
      const { source, outline } = await load(project, fingerprint);
      const { timeout_ms: timeoutMs, memory_mb: memoryMb, webhooks } = outline.manifest;
      const job = { key: `${fingerprint} ${project}`, source, timeoutMs, memoryMb };
      const answers: WebhookAnswer[] = [];
      const request = { path, argument, answers, now: Date.now(), seed: randomInt(1, 2 ** 31 - 1) };
      const fail = (error: Wording) => ({ error, called: answers.length > 0 });

      for (;;) {
        const run = await runInThread(job, request);
        if ('error' in run) return fail(run.error);
        if (!('wanted' in run)) return { value: run.value };
        for (const { webhook, data } of run.wanted) {
          if (!webhooks.includes(webhook))
            return fail({ en: 'It called a webhook that it has not declared.', zh: '它调用了未声明的 Webhook。' });
          if (answers.length === MOST_CALLS)
            return fail({ en: `It made more than ${MOST_CALLS} calls.`, zh: `它的调用次数超过了 ${MOST_CALLS} 次。` });
          const event = runId
            ? { id: `${runId}_${answers.length}`, type: 'plugin.action', data }
            : { id: randomUUID(), type: 'plugin.lookup', data };
          const delivery = await callWebhook(project, webhook, event, WEBHOOK_TIMEOUT_MS);
          // Were the plugin free to catch this, it might try again, or call the action done.
          if (runId && delivery.state === 'unknown') return { error: delivery.error, called: true };
          answers.push(delivery.state === 'done' ? { result: delivery.result } : { error: delivery.error.en });
        }
      }
    },
  };
}
