import type { ChatMessage } from '@/lib/domain/conversation/message';
import type { ModelRequest } from '../ports/models';
import { estimateUsage, tokensIn } from './price';

/** What a chat template puts round a message, and about what a photo or a page costs. */
const PER_MESSAGE = 4;
const PER_ATTACHMENT = 1600;

const tokensInJson = (value: unknown) => (value ? tokensIn(JSON.stringify(value)) : 0);

function besideText({ content, tool_calls: calls }: ChatMessage): number {
  const attachments = Array.isArray(content) ? content.filter(({ type }) => type !== 'text').length : 0;
  return PER_MESSAGE + attachments * PER_ATTACHMENT + tokensInJson(calls?.map((call) => call.function));
}

/** The tokens of all that a call shows its model. */
export const estimateInput = ({ messages, parameters }: Pick<ModelRequest, 'messages' | 'parameters'>): number =>
  messages.reduce((total, message) => total + besideText(message), estimateUsage(messages, '').input) +
  tokensInJson(parameters.tools) +
  tokensInJson(parameters.response_format);
