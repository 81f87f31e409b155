import { practice } from '@/lib/adapters/providers/practice';
import { splitModelName } from '@/lib/domain/prompt/sections/model';
import { createReplyCache } from '@/lib/runtime/model/cache';
import { type Charge, callModels, type ModelTarget } from '@/lib/runtime/model/call';
import { estimateInput } from '@/lib/runtime/model/estimate-input';
import { ModelFailure } from '@/lib/runtime/model/failure';
import { costOf, estimateUsage, tokensIn } from '@/lib/runtime/model/price';
import { withRetries } from '@/lib/runtime/model/retry';
import type { ModelRequest, Models } from '@/lib/runtime/ports/models';
import type { Platform } from '../platform/services';
import { breakerReporter } from './breaker-reports';
import { breakerOf, createModelCatalog } from './catalog';
import { failingProvider } from './connections';
import { createMeter, type Payer } from './meter';

const SYNC_MS = 1000;
const COUNT_TIMEOUT_MS = 60_000;
const UNPRICED = failingProvider('', 'not_priced');

type Asking = Pick<ModelRequest, 'project' | 'key' | 'simulated'> & {
  settings: Pick<ModelRequest['settings'], 'breaker'>;
};

const problemOf = (model: string) => (error: unknown) => {
  throw error instanceof ModelFailure ? error.toProblem(model) : error;
};

/** Each is a text, or one token. */
const estimateTokens = (inputs: unknown[]) =>
  inputs.reduce<number>((total, input) => total + (typeof input === 'string' ? tokensIn(input) : 1), 0);

function keepSyncing({ log, onStop }: Platform, sync: () => Promise<void>) {
  let running: Promise<void> | undefined;
  const run = () => {
    running ??= sync()
      .catch((error) => log.warn({ err: error }, 'Could not save the usage of models'))
      .finally(() => {
        running = undefined;
      });
    return running;
  };
  const timer = setInterval(run, SYNC_MS);
  onStop(async () => {
    clearInterval(timer);
    await running;
    await run();
  });
}

/** The Models port: this install's providers, behind retries, fallbacks, breakers, the cache and the meter. */
export async function createModels(platform: Platform): Promise<Models> {
  const cache = createReplyCache();
  const catalog = await createModelCatalog(platform, cache.clear);
  const meter = createMeter(platform);
  const reportBreakers = breakerReporter(platform.db, catalog);
  await meter.sync();
  keepSyncing(platform, () => meter.sync().then(() => (platform.link.up ? reportBreakers() : undefined)));

  const find = ({ project, key, settings: { breaker }, simulated }: Asking, name: string): ModelTarget => {
    const entry = catalog.find(project, name);
    // What cannot be counted cannot be limited.
    if (!entry.price && entry.provider !== practice && meter.limitsSpend(key))
      return { provider: UNPRICED, model: entry.model, switchedOff: false };
    const watched = breaker && !simulated && entry.switch === 'auto';
    return {
      provider: entry.provider,
      model: entry.model,
      startsInReasoning: entry.startsInReasoning,
      switchedOff: entry.switch === 'open',
      recent: simulated ? undefined : entry.recent,
      breaker: watched ? breakerOf(entry, breaker === true ? 0 : breaker.slow) : undefined,
    };
  };

  const charge: Charge = (request, model, { usage: reported, text, cached }) => {
    const usage = reported ?? estimateUsage(request.messages, text);
    const { price } = catalog.find(request.project, model);
    const cost = price && costOf(usage, price);
    meter.charge(request, { model, usage, cost, cached });
    return cost;
  };

  function chargeEmbeddings({ project, key, scenario = 'embedding' }: Payer, model: string, tokens: number) {
    const usage = { input: tokens, output: 0 };
    const { price } = catalog.find(project, model);
    meter.charge({ project, key, scenario }, { model, usage, cost: price && costOf(usage, price) });
  }

  const call = (request: ModelRequest) => callModels(request, find, charge);

  async function callThroughCache(request: ModelRequest) {
    const reply = await cache.through(request, call);
    if (reply.cached) charge(request, reply.model, reply);
    return reply;
  }

  return {
    call: (request) => (request.settings.cache && !request.simulated ? callThroughCache(request) : call(request)),
    admit: meter.admit,
    priceOf: (project, model) => catalog.find(project, model).price,

    async embed({ project, key, model: name, texts }) {
      const { provider, model } = catalog.find(project, name);
      const vectors = await provider.embed(model, texts).catch(problemOf(name));
      chargeEmbeddings({ project, key }, name, estimateTokens(texts));
      return vectors;
    },

    async passEmbeddings({ provider: id, body, signal, ...payer }) {
      const name = `${id}/${body.model}`;
      const { provider, switchedOff } = find({ ...payer, settings: { breaker: false } }, name);
      if (switchedOff) throw new ModelFailure('breaker_open', '', 1000).toProblem(name);
      const answer = await withRetries(() => provider.passEmbeddings(body, signal), signal).catch(problemOf(name));
      const tokens = answer.tokens ?? estimateTokens([body.input].flat(2));
      chargeEmbeddings(payer, name, tokens);
      return { vectors: answer.vectors, tokens };
    },

    speaks: (project, name, api) => Boolean(catalog.provider(project, splitModelName(name).provider).speaks?.(api)),

    async countTokens({ project, model: name, ...call }) {
      const { provider: id, model } = splitModelName(name);
      const provider = catalog.provider(project, id);
      const count = async () => provider.countTokens?.({ ...call, model, timeout: COUNT_TIMEOUT_MS });
      return (await withRetries(count, call.signal).catch(problemOf(name))) ?? estimateInput(call);
    },

    // Many servers have no list.
    list: (project, id) =>
      catalog
        .provider(project, id)
        .listModels()
        .catch((error) => (error instanceof ModelFailure && error.kind === 'not_found' ? [] : problemOf(id)(error))),
  };
}
