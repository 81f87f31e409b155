import { createHmac } from 'node:crypto';
import type { Dispatcher } from 'undici';
import type { ChatKind, NotificationText } from '@/lib/domain/notifications/topics';
import { type Delivery, type Endpoint, postJson } from '../webhooks/deliver';

type Service = {
  /** The pause between messages that keeps within its rate limit. */
  gapMs: number;
  mostBytes: number;
  /** Codes, in the body of an HTTP 200, that are worth another try. Slack uses HTTP's own. */
  transient?: number[];
  /** Users' names and notes must not mention anyone, or become markup. */
  escapeText(text: string): string;
  request(text: string, endpoint: Endpoint, now: number): { url: string; body: object };
};

const hmac = (key: string, message: string) => createHmac('sha256', key).update(message).digest('base64');
const withoutMentions = (text: string) => text.replaceAll('<', '＜').replaceAll('@', '＠');

export const CHAT_SERVICES: Record<ChatKind, Service> = {
  feishu: {
    gapMs: 700,
    mostBytes: 8000,
    transient: [11232],
    escapeText: withoutMentions,
    request(text, { url, secret }, now) {
      const timestamp = String(Math.floor(now / 1000));
      const signature = secret && { timestamp, sign: hmac(`${timestamp}\n${secret}`, '') };
      return { url, body: { msg_type: 'text', content: { text }, ...signature } };
    },
  },
  dingtalk: {
    gapMs: 3200,
    mostBytes: 8000,
    transient: [-1, 410100],
    escapeText: withoutMentions,
    request(content, { url, secret }, now) {
      const signed = new URL(url);
      if (secret) {
        signed.searchParams.set('timestamp', String(now));
        signed.searchParams.set('sign', hmac(secret, `${now}\n${secret}`));
      }
      return { url: signed.href, body: { msgtype: 'text', text: { content } } };
    },
  },
  wecom: {
    gapMs: 3200,
    mostBytes: 2048,
    transient: [-1, 45009],
    escapeText: withoutMentions,
    request: (content, { url }) => ({ url, body: { msgtype: 'text', text: { content } } }),
  },
  slack: {
    gapMs: 1100,
    mostBytes: 8000,
    escapeText: (text) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;'),
    request: (text, { url }) => ({ url, body: { text, mrkdwn: false, unfurl_links: false } }),
  },
};

function cutTo(text: string, bytes: number) {
  if (Buffer.byteLength(text) <= bytes) return text;
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(bytes - Buffer.byteLength('…')));
  return `${text.slice(0, read)}…`;
}

function chatRequest(kind: ChatKind, endpoint: Endpoint, { title, body, link }: NotificationText, now: number) {
  const { escapeText, mostBytes, request } = CHAT_SERVICES[kind];
  const ending = Buffer.byteLength(link) < mostBytes / 2 ? `\n${link}` : '';
  return request(cutTo(escapeText(`${title}\n${body}`), mostBytes - Buffer.byteLength(ending)) + ending, endpoint, now);
}

export async function sendToChat(
  agent: Dispatcher,
  kind: ChatKind,
  endpoint: Endpoint,
  notification: NotificationText,
  timeoutMs: number,
): Promise<Delivery> {
  const { url, body } = chatRequest(kind, endpoint, notification, Date.now());
  const delivery = await postJson(agent, url, JSON.stringify(body), timeoutMs);
  const { transient } = CHAT_SERVICES[kind];
  if (delivery.state !== 'done' || !transient) return delivery;
  const answer: { code?: unknown; errcode?: unknown; msg?: unknown; errmsg?: unknown } = Object(delivery.result);
  const code = Number(answer.code ?? answer.errcode);
  if (code === 0) return delivery;
  const said = `${code} ${answer.msg ?? answer.errmsg ?? ''}`.replaceAll('\0', '').slice(0, 200).toWellFormed().trim();
  const error = Number.isNaN(code)
    ? { en: "The answer is not a robot's. Check the address.", zh: '对方的响应不像群机器人，请检查网址。' }
    : { en: `The robot refused the message (${said}).`, zh: `群机器人拒收了消息（${said}）。` };
  return { state: 'failed', error, transient: transient.includes(code) };
}
