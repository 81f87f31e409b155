import { z } from 'zod';
import type { Channel, ChannelMessage } from '@/lib/adapters/database/generated/client';
import type { SourcedMessage } from '@/lib/domain/conversation/message';
import type { Locale, Wording } from '@/lib/domain/wording';
import { hashKey } from '@/lib/runtime/actions/keys';
import type { ChannelValues } from './channel';

/** Those that people see. A row is also `merged` into an earlier one, or just `noted`. */
export const MessageState = z.enum(['waiting', 'answered', 'partial', 'handed_over', 'with_person', 'unanswered']);
export type MessageState = z.infer<typeof MessageState>;

/** Each is safe to repeat after a crash, except sending a file, which is marked first and never repeated. */
export type AnswerStep =
  | { do: 'begin' }
  | { do: 'ask'; round: number; messages: SourcedMessage[] }
  | { do: 'say'; text: string /** Messages to leave for later steps. */; spare?: number }
  | { do: 'text'; text: string }
  | { do: 'file'; action: string; call: string; tried?: boolean }
  | { do: 'queue'; notice: Phrase; call?: string }
  | { do: 'notice'; code: string; notice: Phrase };

/** A message's content. It is saved after every step, so any replica can go on from there. */
export type AnswerProgress = {
  /** The customer's messages in a row. Null stands for one without text. */
  said: (string | null)[];
  steps: AnswerStep[];
  /** Fixed at the start, since a repeated turn gets its stored reply only if it asks the same. */
  asked?: ChannelValues & Pick<Channel, 'environment' | 'prompt' | 'staffed'>;
  /** What the allowance had no room for. */
  rest?: string;
  /** The steps are those that follow a failure. */
  rescuing?: boolean;
  outcome?: MessageState;
};

export const BLANK_PROGRESS = JSON.stringify({ said: [], steps: [] } satisfies AnswerProgress);
export const progressOf = ({ content }: Pick<ChannelMessage, 'content'>): AnswerProgress => JSON.parse(content);

const ID_LENGTH = 24;

/** Short enough to begin the ids of our replies, which WeChat limits to 32 bytes. */
export const messageId = (channel: string, id: string) => hashKey(channel, id).slice(0, ID_LENGTH);
export const answeredBy = (replyId: string) => replyId.slice(0, ID_LENGTH);

/** What the channel itself says to customers. */
const PHRASES = {
  onlyText: {
    en: "Sorry, I can't open pictures, voice notes or files yet. Could you type your question?",
    zh: '抱歉，我暂时看不了图片、语音和文件，麻烦您用文字描述一下。',
  },
  more: { en: '(There is more. Reply "continue" for the rest.)', zh: '（内容较长，回复“继续”查看剩余部分）' },
  handedOver: { en: 'I am passing you to a colleague. One moment, please.', zh: '正在为您转接人工客服，请稍候。' },
  rescued: {
    en: "Sorry, I can't deal with this right now. I am passing you to a colleague.",
    zh: '抱歉，这个问题我暂时处理不了，正在为您转接人工客服。',
  },
  sorry: {
    en: "Sorry, I can't deal with this right now. Please try again later.",
    zh: '抱歉，这个问题我暂时处理不了，请您稍后再试。',
  },
} satisfies Record<string, Wording>;
type Phrase = keyof typeof PHRASES;

/** An "ok" or an order number is no reason to leave Chinese. */
function localeOf({ said, rest = '' }: AnswerProgress): Locale {
  const text = [...said, rest].join(' ');
  return !/\p{sc=Han}/u.test(text) && /[a-z] [a-z]+ [a-z]/i.test(text) ? 'en' : 'zh';
}

export const phrase = (work: AnswerProgress, name: Phrase) => PHRASES[name][localeOf(work)];

/** So that a failure does not leave the customer in silence. */
export const fallbackStep = (work: AnswerProgress, staffed: boolean): AnswerStep =>
  staffed ? { do: 'queue', notice: 'rescued' } : { do: 'text', text: phrase(work, 'sorry') };
