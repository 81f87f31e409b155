import { createCipheriv, hash, randomBytes, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import http from 'node:http';
import { buffer } from 'node:stream/consumers';

export const KEYS = {
  corpId: 'ww0123456789abcdef',
  secret: 'mock-app-secret',
  token: 'MockCallbackToken',
  aesKey: 'abcdefghijklmnopqrstuvwxyz0123456789ABCDEFG',
};
export const ACCOUNT = 'wkShop';

const PAGE = 3;
/** WeChat says only that reads without a token are limited strictly. This is a guess, which once a minute exceeds. */
const TOKENLESS = { calls: 3, seconds: 300 };
const MOVES = { 0: [1, 2, 3], 1: [2, 3], 2: [3], 3: [3, 4] };

/** A message as WeChat encrypts and signs it. */
export function seal({ corpId, token, aesKey }, message) {
  const key = Buffer.from(`${aesKey}=`, 'base64');
  const length = Buffer.alloc(4);
  length.writeUInt32BE(Buffer.byteLength(message));
  const plain = Buffer.concat([randomBytes(16), length, Buffer.from(message), Buffer.from(corpId)]);
  const padding = 32 - (plain.length % 32);
  const cipher = createCipheriv('aes-256-cbc', key, key.subarray(0, 16)).setAutoPadding(false);
  const ciphertext = cipher.update(Buffer.concat([plain, Buffer.alloc(padding, padding)])).toString('base64');
  const [timestamp, nonce] = [String(Math.floor(Date.now() / 1000)), randomBytes(5).toString('hex')];
  const signature = hash('sha1', [token, timestamp, nonce, ciphertext].sort().join(''));
  return {
    ciphertext,
    query: new URLSearchParams({ msg_signature: signature, timestamp, nonce }),
    body: `<xml><ToUserName><![CDATA[${corpId}]]></ToUserName><Encrypt><![CDATA[${ciphertext}]]></Encrypt></xml>`,
  };
}

/**
 * WeChat Customer Service on loopback, written from the protocol. It refuses whatever is over a limit, and lists it in
 * `refused`. `intercept(path, body)` may delay a call, or give `{errcode}` to refuse it, or 'lost' to carry it out and
 * drop the answer.
 */
export async function startMockWechat() {
  const [log, ids, codes, media, customers] = [[], new Set(), new Map(), new Map(), new Map()];
  const now = () => Math.floor(Date.now() / 1000);
  const customer = (user) =>
    customers.get(user) ?? customers.set(user, { state: 4, left: 0, got: [], ids: [] }).get(user);
  const [syncTokens, tokenless] = [new Map(), []];
  let accessToken;
  let aged = 0;
  const clock = () => now() + aged;

  function deliver(to, { msgid, msgtype, text, file }) {
    if (!/^[\w-]{1,32}$/.test(msgid)) return { errcode: 40058 };
    if (msgtype === 'file' && !media.has(file.media_id)) return { errcode: 40007 };
    if (msgtype === 'text' && !(text.content.isWellFormed() && text.content.trim())) return { errcode: 44004 };
    if (msgtype === 'text' && Buffer.byteLength(text.content) > 2048) return { errcode: 45002 };
    ids.add(msgid);
    to.ids.push(msgid);
    to.got.push(msgtype === 'text' ? text.content : media.get(file.media_id));
    return { msgid };
  }

  const API = {
    'kf/account/list': () => ({ account_list: [{ open_kfid: ACCOUNT, name: '小店客服' }] }),
    'kf/sync_msg'({ open_kfid, cursor, limit, token }) {
      if (!open_kfid || limit > 1000) return { errcode: 40058 };
      if (token && !(clock() < syncTokens.get(token))) return { errcode: 95007 };
      if (!token) {
        if (tokenless.filter((at) => clock() - at < TOKENLESS.seconds).length >= TOKENLESS.calls)
          return { errcode: 45009 };
        tokenless.push(clock());
      }
      const [at, skipped] = (cursor || '0').split(':');
      const from = Number(at);
      // Every page but the last is preceded by an empty one, as the protocol allows.
      if (!skipped && from + PAGE < log.length) return { next_cursor: `${from}:empty`, has_more: 1, msg_list: [] };
      const page = log.slice(from, from + PAGE);
      const end = from + page.length;
      return { next_cursor: String(end), has_more: Number(end < log.length), msg_list: page };
    },
    'kf/send_msg'(message) {
      const to = customer(message.touser);
      if (ids.has(message.msgid)) return { errcode: 95033 };
      if (to.state > 1) return { errcode: 95018 };
      if (now() - to.wroteAt > 48 * 3600) return { errcode: 95002 };
      if (to.left === 0) return { errcode: 95001 };
      const answer = deliver(to, message);
      if (answer.msgid) to.left--;
      return answer;
    },
    'kf/send_msg_on_event'(message) {
      const to = codes.get(message.code);
      if (ids.has(message.msgid)) return { errcode: 95033 };
      return codes.delete(message.code) && to.state === 2 ? deliver(to, message) : { errcode: 40029 };
    },
    'kf/service_state/get': ({ external_userid }) => ({ service_state: customer(external_userid).state }),
    'kf/service_state/trans'({ external_userid, service_state }) {
      const who = customer(external_userid);
      if (who.state === 4) return { errcode: 95013 };
      if (!MOVES[who.state].includes(service_state)) return { errcode: 95016 };
      who.state = service_state;
      const code = randomUUID();
      codes.set(code, who);
      return { msg_code: code };
    },
    'media/upload'({ name, content }) {
      const id = randomUUID();
      media.set(id, { name, content });
      return { media_id: id };
    },
  };

  async function read(request) {
    const bytes = await buffer(request);
    const type = request.headers['content-type'] ?? '';
    if (!type.startsWith('multipart')) return bytes.length ? JSON.parse(bytes) : {};
    const [, name, length, content] = String(bytes).match(
      /name="media"; filename="(.+?)"; filelength=(\d+)\r\n.*?\r\n\r\n(.*)\r\n--\S+--\r\n$/s,
    );
    return { name, content: Buffer.from(content).subarray(0, Number(length)).toString() };
  }

  function carryOut(path, query, body) {
    if (path === 'gettoken') {
      if (query.get('corpid') !== KEYS.corpId) return { errcode: 40013 };
      if (query.get('corpsecret') !== KEYS.secret) return { errcode: 40001 };
      accessToken ??= randomUUID();
      return { access_token: accessToken, expires_in: 7200 };
    }
    if (query.get('access_token') !== accessToken) return { errcode: 42001 };
    return (body.open_kfid ?? ACCOUNT) === ACCOUNT ? API[path](body) : { errcode: 95000 };
  }

  const server = http.createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, mock.url);
    const [path, body] = [pathname.replace('/cgi-bin/', ''), await read(request)];
    mock.calls.push(path);
    const fault = await mock.intercept?.(path, body);
    const answer = fault?.errcode ? fault : carryOut(path, searchParams, body);
    if (answer.errcode && !fault) mock.refused.push(answer.errcode);
    if (fault === 'lost') response.destroy();
    else response.end(JSON.stringify({ errcode: 0, errmsg: 'ok', ...answer }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  const add = (entry) => log[log.push({ msgid: randomUUID(), send_time: now(), ...entry }) - 1];
  const words = (content) => (typeof content === 'string' ? { msgtype: 'text', text: { content } } : content);
  const mock = {
    url: `http://127.0.0.1:${server.address().port}`,
    calls: [],
    refused: [],
    log,
    /** `state`, and `got`: each text or `{name, content}` that reached them. */
    customer,
    /** Where a chat begins: 3 or 2 for an account whose own rules give customers to staff. */
    firstState: 0,
    /** Lets this long pass for the callbacks' tokens and the limit on reading. */
    age: (seconds) => (aged += seconds),
    revokeToken: () => (accessToken = undefined),
    forgetMedia: () => media.clear(),

    /** The customer writes text, or sends what is given, such as `{msgtype: 'image'}`. No callback is made. */
    write(user, content, more) {
      const entry = add({ origin: 3, open_kfid: ACCOUNT, external_userid: user, ...words(content), ...more });
      const who = customer(user);
      Object.assign(who, { left: 5, wroteAt: entry.send_time, state: who.state === 4 ? mock.firstState : who.state });
      return entry;
    },
    staffWrite(user, content) {
      customer(user).state = 3;
      add({ origin: 5, open_kfid: ACCOUNT, external_userid: user, servicer_userid: 'li', ...words(content) });
    },
    event: (user, event) =>
      add({ origin: 4, msgtype: 'event', event: { open_kfid: ACCOUNT, external_userid: user, ...event } }),

    /** What WeChat does when the callback address is saved. */
    verify(url, echo, keys = KEYS) {
      const { query, ciphertext } = seal(keys, echo);
      return fetch(`${url}?${query}&echostr=${encodeURIComponent(ciphertext)}`);
    },
    callBack(url, keys = KEYS) {
      const Token = `ENC${randomUUID()}`;
      syncTokens.set(Token, clock() + 600);
      const fields = {
        ToUserName: keys.corpId,
        MsgType: 'event',
        Event: 'kf_msg_or_event',
        Token,
        OpenKfId: ACCOUNT,
      };
      const xml = Object.entries(fields).map(([name, value]) => `<${name}><![CDATA[${value}]]></${name}>`);
      const { query, body } = seal(keys, `<xml>${xml.join('\n')}</xml>`);
      return fetch(`${url}?${query}`, { method: 'POST', body });
    },
    close: () => server.close().closeAllConnections(),
  };
  return mock;
}
