import { databaseUnavailable } from '@/lib/adapters/database/link';
import type { Bundle } from '@/lib/domain/bundle/bundle';
import { Problem } from '@/lib/domain/problem';
import { modelsOf, splitModelName } from '@/lib/domain/prompt/sections/model';
import { costOf } from '@/lib/runtime/model/price';
import type { ServedBundle } from '@/lib/runtime/ports/bundles';
import { type Reported, reportedTurn } from '@/lib/runtime/reported';
import type { TurnRequest } from '@/lib/runtime/turn/request';
import { loadBundle } from '@/lib/serving/bundles/load';
import type { Services } from '@/lib/serving/platform/services';

type Report = Omit<Reported, 'model' | 'cost'> & { bundle: string; model?: string };

/** An app may still hold a bundle that is no longer served. Its turns count there, which is how triage finds it. */
async function servedAs(services: Services, request: TurnRequest, bundle: string): Promise<ServedBundle> {
  const { project, environment, prompt } = request;
  const assigned = await services.ports.bundles.assign(request, prompt, request);
  if (assigned.bundle.fingerprint === bundle) return assigned;
  if (!services.link.up) throw databaseUnavailable();
  const release = await services.db.release.findFirst({
    where: { project, environment, prompt, bundle, startedAt: { not: null } },
    orderBy: { number: 'desc' },
    select: { id: true, liveAt: true },
  });
  if (!release)
    throw new Problem(404, 'bundle_not_found', {
      cause: {
        en: `"${prompt}" has never been served in ${environment} with the bundle ${bundle}.`,
        zh: `“${prompt}”从未在 ${environment} 环境中使用过版本包 ${bundle}。`,
      },
      fix: {
        en: 'Send the x-reins-bundle header of GET /v1/bundles.',
        zh: '请发送 GET /v1/bundles 返回的 x-reins-bundle。',
      },
    });
  return {
    release: release.id,
    arm: release.liveAt ? 'live' : 'canary',
    bundle: await loadBundle(services, project, bundle),
  };
}

/** Each distinct model costs rollup rows, so only the bundle's own have a name. */
function modelIn({ prompts, prompt }: Bundle, given = prompt.model.use): string {
  const known = [...prompts.values()].flatMap(({ model }) => modelsOf(model));
  return known.find((name) => name === given || splitModelName(name).model === given) ?? 'other';
}

async function measure(services: Services, request: TurnRequest, report: Report) {
  const { ports } = services;
  const served = await servedAs(services, request, report.bundle);
  const model = modelIn(served.bundle, report.model);
  const { usage, latencyMs } = report;
  const price = ports.models.priceOf(request.project, model);
  // A call that failed before any output cost nothing, which is not the same as having no price.
  const cost = price && (usage ? costOf(usage, price) : report.error ? 0 : undefined);
  const turn = { ...served, request, startedAt: Math.round(ports.now() - latencyMs) };
  return reportedTurn(ports, turn, { ...report, model, cost });
}

/** Records a turn that an app ran itself. With an idempotency key, a retry is counted once. */
export async function recordReport(services: Services, request: TurnRequest, report: Report) {
  const { conversations, recorder } = services.ports;
  const { project, environment, user, idempotencyKey: key, requestId, messages } = request;
  const turn = await measure(services, request, report);
  const body = { requestId, bundle: turn.bundle, arm: turn.arm, measures: turn.measures };
  if (key) {
    const claim = { project, environment, user, key: `report ${key}`, request: { messages, report } };
    const reserved = await conversations.reserve(claim, new AbortController().signal);
    if ('stored' in reserved) return reserved.stored as typeof body;
    const { reservation } = reserved;
    await conversations
      .commit({ messages: [], requestId, reply: { reservation, body } })
      .finally(() => conversations.release(reservation));
  }
  recorder.record(turn);
  return body;
}
