import type { Delta, ModelReply } from '@/lib/runtime/ports/models';
import type { Frames } from '../call/writers';
import { callItems, hasMessage, itemId, messageItem, type OutputItem, reasoningItem, textPart } from './response';

/** One response's events, numbered from 0. As at OpenAI, an item is done before the next is added. */
export function createEvents(id: string, responseWith: (reply?: ModelReply) => { status: string }): Frames {
  const output: OutputItem[] = [];
  let sequence = 0;
  let unsent = '';
  let open: { id: string; type: 'reasoning' | 'message' } | undefined;
  /** That of the open item, or what came after the text began, which must wait for the message to end. */
  let reasoning = '';

  function emit(type: string, fields: object) {
    unsent += `event: ${type}\ndata: ${JSON.stringify({ type, sequence_number: sequence++, ...fields })}\n\n`;
  }
  const emitOfItem = (type: string, fields: object, item = open?.id) =>
    emit(`response.${type}`, { item_id: item, output_index: output.length, ...fields });
  const add = (item: object) => emit('response.output_item.added', { output_index: output.length, item });

  function close(item: OutputItem) {
    emit('response.output_item.done', { output_index: output.length, item });
    output.push(item);
    open = undefined;
  }

  function take() {
    const frames = unsent;
    unsent = '';
    return frames;
  }

  function think(delta: string) {
    if (!open) {
      open = { id: itemId(id, 'rs', output.length || undefined), type: 'reasoning' };
      add(reasoningItem(open.id, ''));
      emitOfItem('reasoning_summary_part.added', { summary_index: 0, part: { type: 'summary_text', text: '' } });
    }
    reasoning += delta;
    if (open.type === 'reasoning') emitOfItem('reasoning_summary_text.delta', { summary_index: 0, delta });
  }

  function endReasoning() {
    if (open?.type !== 'reasoning') return;
    const item = reasoningItem(open.id, reasoning);
    emitOfItem('reasoning_summary_text.done', { summary_index: 0, text: reasoning });
    emitOfItem('reasoning_summary_part.done', { summary_index: 0, part: item.summary[0] });
    close(item);
    reasoning = '';
  }

  function say(delta: string) {
    endReasoning();
    if (!open) {
      open = { id: itemId(id, 'msg'), type: 'message' };
      add({ ...open, status: 'in_progress', role: 'assistant', content: [] });
      emitOfItem('content_part.added', { content_index: 0, part: textPart('') });
    }
    if (delta) emitOfItem('output_text.delta', { content_index: 0, delta, logprobs: [] });
  }

  /** Only the end shows that the text was a refusal. A client would parse it as JSON if it were done as text. */
  function endMessage(reply: ModelReply) {
    say('');
    const item = messageItem(id, reply);
    const [part] = item.content;
    if (part?.type === 'output_text') {
      for (const [index, annotation] of part.annotations.entries())
        emitOfItem('output_text.annotation.added', { content_index: 0, annotation_index: index, annotation });
      emitOfItem('output_text.done', { content_index: 0, text: part.text, logprobs: part.logprobs });
    }
    emitOfItem('content_part.done', { content_index: 0, part });
    if (part?.type === 'refusal') emitOfItem('refusal.done', { content_index: 0, refusal: part.refusal });
    close(item);
    const late = reasoning;
    reasoning = '';
    if (late) think(late);
  }

  function sendWhole(item: ReturnType<typeof callItems>[number]) {
    if (item.type === 'function_call') {
      add({ ...item, status: 'in_progress', arguments: '' });
      emitOfItem('function_call_arguments.delta', { delta: item.arguments }, item.id);
      emitOfItem('function_call_arguments.done', { name: item.name, arguments: item.arguments }, item.id);
    } else add(item);
    close(item);
  }

  function push(delta: Delta) {
    if (!sequence)
      for (const type of ['response.created', 'response.in_progress'])
        emit(type, { response: { ...responseWith(), output } });
    if (delta.reasoning) think(delta.reasoning);
    if (delta.text) say(delta.text);
  }

  return {
    delta(delta) {
      push(delta);
      return take();
    },

    finish(rest, reply) {
      push(rest);
      if (hasMessage(reply) || open?.type === 'message') endMessage(reply);
      endReasoning();
      for (const item of callItems(id, reply.toolCalls)) sendWhole(item);
      const response = { ...responseWith(reply), output };
      emit(`response.${response.status}`, { response });
      return take();
    },

    /** OpenAI's clients throw only at an event with a field `error`, and take `response.failed` for a result. */
    error({ error }) {
      const { code, message, param } = error;
      emit('error', { code, message, param, error });
      emit('response.failed', { response: { ...responseWith(), status: 'failed', error: { code, message }, output } });
      return take();
    },
  };
}
