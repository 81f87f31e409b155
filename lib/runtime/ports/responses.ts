import type { ChatMessage } from '@/lib/domain/conversation/message';
import type { Address, Conversation } from './conversations';

/** Whose responses a call may refer to. */
export type Scope = Omit<Address, 'conversation'> & { anyUser?: boolean };

/** As the app was given it, in JSON: its items, and all the rest. */
export type Described = { output: string; response: string };

/** What makes a turn of the log a response, which later calls can name. */
export type LoggedResponse = Described & {
  id: string;
  previous?: string;
  /** The instructions and the history among its input, which only the responses that continue it are shown. */
  brought: ChatMessage[];
  /** Its words met no guard, so they stay out of the history that its conversation shows to a prompt. */
  isPassedThrough: boolean;
  startedAt: number;
};

/** A response and those that it continues. Others in the same conversation are on other branches. */
export type Branch = {
  id: string;
  output: string;
  /** All that was said, with the instructions among it. */
  messages: ChatMessage[];
  /** With only this branch's turns. */
  conversation: Conversation;
  /** The app named the conversation. Otherwise its name is the id of its first response. */
  isNamed: boolean;
};

/** An id that is unknown, expired or another's is simply missing. With the database away, that is a 503 Problem. */
export interface StoredResponses {
  branch(scope: Scope, id: string, mostBytes: number): Promise<Branch | 'too_long' | undefined>;
  /** Each one's items, by its id. Nothing if they are too large together. */
  outputs(scope: Scope, ids: string[], mostBytes: number): Promise<Map<string, string> | undefined>;
  get(scope: Scope, id: string): Promise<Described | undefined>;
  /** Whether it was there. The responses that continue it go on without its words. */
  delete(scope: Scope, id: string): Promise<boolean>;
}
