import type { TokenUsage } from '@/lib/domain/conversation/turn';
import { ModelFailure } from '@/lib/runtime/model/failure';
import type { Delta, FinishReason, ModelReply, NativeMessage, ReplyExtras } from '@/lib/runtime/ports/models';
import { type ReasoningStart, ThinkTags } from './think-tags';
import { addFragment, endsInMidCall, finishCalls, type ToolDraft, type ToolFragment } from './tool-calls';

function finishReasonOf(word: string): FinishReason {
  if (word === 'stop') return 'stop';
  if (/length|max_?(output_?|new_?)?tokens?|token_?limit|context_window/i.test(word)) return 'length';
  if (/filter|safety|refusal|recitation|blocklist|prohibited|sensitive|spii|guardrail/i.test(word))
    return 'content_filter';
  if (/error|abort|cancel|insufficient|malformed|timeout|fail|pause_turn|^other$/i.test(word))
    throw new ModelFailure('cut_off', word);
  return 'stop';
}

/** Text that is handed on in whole characters: the first half of a surrogate pair waits for the second. */
class Channel {
  all = '';
  fresh = '';

  take(last: boolean): string {
    const { fresh } = this;
    if (!fresh) return '';
    const waits = !last && (fresh.charCodeAt(fresh.length - 1) & 0xfc00) === 0xd800;
    const ready = (waits ? fresh.slice(0, -1) : fresh).toWellFormed();
    this.fresh = waits ? fresh.slice(-1) : '';
    this.all += ready;
    return ready;
  }
}

/** Gathers one reply, whatever the protocol, and judges whether it is whole. */
export class ReplyBuilder {
  /** Counts pieces of output. Comments, pings and empty deltas are not progress. */
  frames = 0;
  usage?: TokenUsage;
  /** The upstream said that nothing follows. */
  done = false;
  /** A finish reason came in a frame of its own, so only the usage can be missing. */
  closed = false;
  readonly extras: Omit<ReplyExtras, 'text'> = {};
  /** The reply in the app's own terms, which its reader keeps up to date. */
  native?: NativeMessage;
  private finishReason?: FinishReason;
  private readonly said = new Channel();
  private readonly thought = new Channel();
  private readonly drafts: ToolDraft[] = [];
  private readonly tags: ThinkTags;

  constructor(
    private readonly onDelta?: (delta: Delta) => void,
    start: ReasoningStart = 'in_text',
    /** Whether saying nothing is an answer, given the reason for which the model stopped. */
    private readonly mayBeEmpty?: (reason: FinishReason) => boolean,
  ) {
    const into = (channel: Channel) => (text: string) => {
      channel.fresh += text;
    };
    this.tags = new ThinkTags({ text: into(this.said), reasoning: into(this.thought) }, start);
  }

  text(piece: string) {
    if (!piece) return;
    this.progress();
    this.tags.push(piece);
  }

  reasoning(piece: string) {
    if (!piece) return;
    this.progress();
    this.tags.separated();
    this.thought.fresh += piece;
  }

  /** The words in which the model declines, which are also its text. */
  refusal(piece: string) {
    if (!piece) return;
    this.extras.refusal = true;
    this.text(piece);
  }

  stopSequence(matched: string) {
    if (matched) this.extras.stopSequence = matched;
  }

  describe(name: 'annotations' | 'logprobs', more: readonly unknown[]) {
    if (!more.length) return;
    const all = this.extras[name] ?? [];
    for (const item of more) all.push(item);
    this.extras[name] = all;
  }

  toolCall(fragment: ToolFragment) {
    if (!fragment.id && !fragment.name && !fragment.arguments) return;
    this.progress();
    addFragment(this.drafts, fragment);
  }

  finish(word: string, alone: boolean) {
    if (!word || word === 'null') return;
    const reason = finishReasonOf(word);
    // Relays add a "stop" of their own after the real reason.
    if (reason !== 'stop' || !this.finishReason) this.finishReason = reason;
    this.closed = alone && this.frames > 0;
  }

  /** Hands on what is new. It runs once a network read, however many frames that held. */
  flush(last = false) {
    const text = this.said.take(last);
    const reasoning = this.thought.take(last);
    if (text || reasoning) this.onDelta?.(this.native ? { text, reasoning, native: this.native } : { text, reasoning });
  }

  end(): ModelReply {
    if (!this.done && !this.finishReason) throw new ModelFailure(this.frames ? 'cut_off' : 'empty');
    this.tags.end(this.finishReason === 'length');
    // A relay closes a stream that broke with a [DONE] of its own.
    if (!this.finishReason && endsInMidCall(this.drafts)) throw new ModelFailure('cut_off');
    const reason = this.finishReason ?? 'stop';
    const toolCalls = finishCalls(this.drafts, reason !== 'stop');
    if (toolCalls.some((call) => !call.function.name)) throw new ModelFailure('malformed', 'a tool call has no name');
    const mayBeEmpty = this.finishReason && this.mayBeEmpty?.(this.finishReason);
    if (!this.said.all && !this.said.fresh && !toolCalls.length && !mayBeEmpty)
      throw new ModelFailure(reason === 'stop' ? 'empty' : reason === 'length' ? 'out_of_tokens' : 'filtered');
    this.flush(true);
    // They would spell the reasoning out.
    if (this.tags.foundReasoning) delete this.extras.logprobs;
    return {
      model: '',
      text: this.said.all,
      reasoning: this.thought.all,
      toolCalls,
      finishReason: reason === 'stop' && toolCalls.length ? 'tool_calls' : reason,
      frames: this.frames,
      usage: this.usage,
      extras: Object.keys(this.extras).length ? { ...this.extras, text: this.said.all } : undefined,
      native: this.native,
      startedInReasoning: this.tags.startedInside,
    };
  }

  /** Output after a finish reason shows that it came early. */
  progress() {
    this.frames++;
    this.finishReason = undefined;
    this.closed = false;
  }
}
