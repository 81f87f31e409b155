import { randomUUID } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { type Dispatcher, request } from 'undici';
import { z } from 'zod';
import { hashKey } from '@/lib/runtime/actions/keys';
import { createDispatcher } from '../dispatcher';
import { NEVER_SENT } from '../webhooks/deliver';
import {
  hasCode,
  REPEATED_ID,
  STALE_ACCESS_TOKEN,
  STALE_SYNC_TOKEN,
  WechatError,
  WRONG_STATE,
  wechatErrorOf,
} from './errors';
import { readEntry } from './incoming';

type WechatApp = { apiUrl: string; corpId: string; secret: string };
type Body = { type: string; bytes: string | Buffer };

/** Who has the customer. None leads from `queued` or `person` back to the bot, except through `ended`. */
const STATES = ['new', 'bot', 'queued', 'person', 'ended'] as const;

export const isHandledByBot = (state?: string) => state === 'new' || state === 'bot';

const AccessToken = z.object({ access_token: z.string(), expires_in: z.number().positive() });
const Status = z.object({ errcode: z.int().default(0), errmsg: z.string().default('') });

async function exchange<Answer>(
  agent: Dispatcher,
  url: string,
  Answer: z.ZodType<Answer>,
  body?: Body,
): Promise<Answer> {
  try {
    const response = await request(url, {
      ...(body && { method: 'POST', headers: { 'content-type': body.type }, body: body.bytes }),
      signal: AbortSignal.timeout(typeof body?.bytes === 'object' ? 120_000 : 15_000),
      dispatcher: agent,
    });
    const text = await response.body.text();
    if (response.statusCode !== 200) throw { code: `HTTP ${response.statusCode}` };
    const answer = JSON.parse(text);
    const { errcode, errmsg } = Status.parse(answer);
    if (errcode) throw wechatErrorOf(errcode, errmsg);
    return Answer.parse(answer);
  } catch (error) {
    if (error instanceof WechatError) throw error;
    // Never the message, which may quote the address and so the secret.
    const { code, name } = error as Error & { code?: unknown };
    const cause = typeof code === 'string' ? code : name;
    throw new WechatError(
      { en: `WeChat's API gave no usable answer (${cause}).`, zh: `微信接口没有正常响应（${cause}）。` },
      { passing: true, mayHaveArrived: !NEVER_SENT.test(cause) },
    );
  }
}

/** The connections and access tokens that all of a server's channels share. */
export function createWechatPool() {
  const agent = createDispatcher({ keepAliveTimeout: 1000, keepAliveMaxTimeout: 1000, maxResponseSize: 32 << 20 });
  // Callers that miss together share one request.
  const accessTokens = new LRUCache<string, string, WechatApp>({
    max: 1000,
    ttl: 1,
    ignoreFetchAbort: true,
    async fetchMethod(_key, _stale, { context: { apiUrl, corpId, secret }, options }) {
      const url = `${apiUrl}/cgi-bin/gettoken?${new URLSearchParams({ corpid: corpId, corpsecret: secret })}`;
      const token = await exchange(agent, url, AccessToken);
      options.ttl = Math.ceil(token.expires_in * 900);
      return token.access_token;
    },
  });
  return { agent, accessTokens };
}

function multipart(name: string, bytes: Uint8Array): Body {
  const boundary = randomUUID();
  const disposition = `form-data; name="media"; filename="${name.replace(/["\\\p{Cc}]/gu, '_')}"; filelength=${bytes.length}`;
  const head = `--${boundary}\r\nContent-Disposition: ${disposition}\r\nContent-Type: application/octet-stream\r\n\r\n`;
  return {
    type: `multipart/form-data; boundary=${boundary}`,
    bytes: Buffer.concat([Buffer.from(head), bytes, Buffer.from(`\r\n--${boundary}--\r\n`)]),
  };
}

const Page = z.object({
  next_cursor: z.string().default(''),
  has_more: z.number().default(0),
  msg_list: z.array(z.unknown()).default([]),
});
const Accounts = z.object({ account_list: z.array(z.object({ open_kfid: z.string(), name: z.string() })) });

/** The Customer Service API, for one account. Every call rejects with a WechatError. */
export function connectWechat(
  { agent, accessTokens }: ReturnType<typeof createWechatPool>,
  app: WechatApp,
  account: string,
) {
  const key = hashKey(app.apiUrl, app.corpId, app.secret);

  async function call<Answer>(path: string, Answer: z.ZodType<Answer>, body: Body, query = {}) {
    for (let renewed = false; ; renewed = true) {
      const token = await accessTokens.forceFetch(key, { context: app }).catch(({ wording, details }: WechatError) => {
        throw new WechatError(wording, { ...details, passing: true, mayHaveArrived: false });
      });
      const url = `${app.apiUrl}/cgi-bin/${path}?${new URLSearchParams({ access_token: token, ...query })}`;
      try {
        return await exchange(agent, url, Answer, body);
      } catch (error) {
        if (renewed || !hasCode(error, ...STALE_ACCESS_TOKEN)) throw error;
        if (accessTokens.peek(key) === token) accessTokens.delete(key);
      }
    }
  }
  const post = <Answer>(path: string, Answer: z.ZodType<Answer>, fields: object) =>
    call(`kf/${path}`, Answer, { type: 'application/json', bytes: JSON.stringify(fields) });

  /** WeChat refuses an id that it has seen, which tells us that an earlier try arrived. */
  async function sendOnce(path: string, fields: object) {
    await post(path, Status, fields).catch((error) => {
      if (!hasCode(error, REPEATED_ID)) throw error;
    });
  }
  const send = (touser: string, msgid: string, msgtype: string, content: object) =>
    sendOnce('send_msg', { touser, open_kfid: account, msgid, msgtype, [msgtype]: content });

  async function stateOf(user: string) {
    const fields = { open_kfid: account, external_userid: user };
    return STATES[(await post('service_state/get', z.object({ service_state: z.int() }), fields)).service_state];
  }

  return {
    async accounts() {
      const { account_list } = await post('account/list', Accounts, { offset: 0, limit: 100 });
      return account_list.map(({ open_kfid, name }) => ({ id: open_kfid, name }));
    },

    async read(cursor: string, token?: string) {
      const ask = (more = {}) => post('sync_msg', Page, { open_kfid: account, cursor, limit: 1000, ...more });
      const page = await ask({ token }).catch((error) => {
        if (token && hasCode(error, STALE_SYNC_TOKEN)) return ask();
        throw error;
      });
      return {
        cursor: page.next_cursor || cursor,
        hasMore: page.has_more === 1,
        entries: page.msg_list.flatMap((entry) => readEntry(entry, account) ?? []),
      };
    },

    sendText: (user: string, id: string, content: string) => send(user, id, 'text', { content }),
    sendFile: (user: string, id: string, mediaId: string) => send(user, id, 'file', { media_id: mediaId }),
    /** Outside the allowance of five, with the code that queueing gave. */
    sendEventMessage: (code: string, msgid: string, content: string) =>
      sendOnce('send_msg_on_event', { code, msgid, msgtype: 'text', text: { content } }),

    async upload(name: string, bytes: Uint8Array) {
      const Uploaded = z.object({ media_id: z.string() });
      return (await call('media/upload', Uploaded, multipart(name, bytes), { type: 'file' })).media_id;
    },

    stateOf,

    /** Gives the code for one event message, if WeChat grants one. Staff who got there first leave nothing to do. */
    async move(user: string, to: 'queued' | 'ended') {
      const fields = { open_kfid: account, external_userid: user, service_state: STATES.indexOf(to) };
      try {
        return (await post('service_state/trans', z.object({ msg_code: z.string().optional() }), fields)).msg_code;
      } catch (error) {
        if (!hasCode(error, ...WRONG_STATE)) throw error;
        const state = await stateOf(user);
        if (to === 'queued' ? isHandledByBot(state) : state === 'person') throw error;
      }
    },
  };
}
