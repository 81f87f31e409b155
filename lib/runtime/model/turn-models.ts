import type { ChatMessage } from '@/lib/domain/conversation/message';
import type { Attempt, FinishedTurn, TokenUsage } from '@/lib/domain/conversation/turn';
import { Problem } from '@/lib/domain/problem';
import type { Prompt } from '@/lib/domain/prompt/schema';
import type { ModelSettings } from '@/lib/domain/prompt/sections/model';
import type { ModelReply, ModelRequest, Models } from '../ports/models';
import type { TurnRequest } from '../turn/request';
import { withoutForgeries } from '../weave/tags';
import { addUsage } from './price';

type Call = Pick<ModelRequest, 'settings' | 'messages' | 'parameters' | 'json' | 'onDelta' | 'stream'>;

/** For a classifier, a judge or a summary. What shapes the prompt's replies, such as their length, does not apply. */
export const sideSettings = ({ model }: Prompt, use: string | undefined): ModelSettings => ({
  use: use ?? model.use,
  fallback: use ? [] : model.fallback,
  timeout: model.timeout,
  retries: model.retries,
  breaker: model.breaker,
});

type ModelTotals = Pick<FinishedTurn, 'usage' | 'cost' | 'unpriced'> & { attempts: Attempt[] };

/** Every call that a reply waits for goes through here, so that its attempts, tokens and cost are the turn's. */
export class TurnModels {
  readonly #totals: ModelTotals = { attempts: [], usage: undefined, cost: undefined, unpriced: undefined };

  constructor(
    private readonly models: Models,
    private readonly request: TurnRequest,
    private readonly bundle: string,
  ) {}

  get usage(): TokenUsage | undefined {
    return this.#totals.usage;
  }

  get lastError(): string | undefined {
    return this.#totals.attempts.at(-1)?.error;
  }

  async call({ settings, messages, parameters, json, onDelta, stream }: Call): Promise<ModelReply> {
    const { request } = this;
    const reply = await this.models.call({
      project: request.project,
      bundle: this.bundle,
      settings,
      messages,
      parameters,
      json,
      original: request.passThrough?.original,
      onDelta,
      stream,
      signal: request.signal,
      attempts: this.#totals.attempts,
      onBrokenOff: (used) => this.#add(used),
      key: request.key,
      scenario: request.scenario ?? request.prompt,
      simulated: request.simulated,
      cacheScope: settings.cache
        ? JSON.stringify([request.environment, request.user, request.input, request.facts])
        : undefined,
    });
    this.#add(reply);
    return reply;
  }

  /** A side question. Undefined if the model fails, which the attempts show: each guard knows what that means for it. */
  async ask(prompt: Prompt, use: string | undefined, messages: ChatMessage[]): Promise<string | undefined> {
    try {
      const call = { settings: sideSettings(prompt, use), messages: messages.map(withoutForgeries), parameters: {} };
      return (await this.call(call)).text;
    } catch (error) {
      if (!(error instanceof Problem) || this.request.signal?.aborted) throw error;
    }
  }

  /** A turn that was refused or failed before any output cost nothing, which is not the same as having no price. */
  totals(model: string): ModelTotals {
    const { cost, unpriced } = this.#totals;
    const isFree = cost === undefined && !unpriced && this.models.priceOf(this.request.project, model);
    return isFree ? { ...this.#totals, cost: 0 } : this.#totals;
  }

  #add({ usage, cost }: Pick<ModelReply, 'usage' | 'cost'>) {
    const totals = this.#totals;
    if (cost === undefined) totals.unpriced = true;
    else totals.cost = (totals.cost ?? 0) + cost;
    if (usage) totals.usage = totals.usage ? addUsage(totals.usage, usage) : usage;
  }
}

export type SideModels = Pick<TurnModels, 'ask'>;
