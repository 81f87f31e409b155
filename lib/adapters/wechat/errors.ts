import type { Wording } from '@/lib/domain/wording';

/** `passing`: worth another try, since it is the network's fault or one that an admin can mend. */
export class WechatError extends Error {
  constructor(
    readonly wording: Wording,
    readonly details: { passing: boolean; code?: number; mayHaveArrived?: boolean },
  ) {
    super(wording.en);
  }
}

export const STALE_ACCESS_TOKEN = [40014, 42001, 42007, 42009];
export const STALE_MEDIA = 40007;
export const STALE_SYNC_TOKEN = 95007;
export const RATE_LIMITED = [45009, 45033];
/** The conversation has ended, or its state allows no such move, or no message. */
export const WRONG_STATE = [95013, 95016, 95018];
export const REPEATED_ID = 95033;

export const hasCode = (error: unknown, ...codes: number[]) =>
  error instanceof WechatError && codes.some((code) => code === error.details.code);

const BUSY = { en: 'WeChat is busy, or limits how often it is called.', zh: '微信繁忙，或调用过于频繁。' };
const TOKEN = { en: 'WeChat does not accept its own access token.', zh: '微信不接受刚刚签发的访问凭证。' };
export const TOO_LATE = {
  en: "More than 48 hours have passed since the customer's message.",
  zh: '距客户的消息已超过 48 小时。',
};
const TOO_MANY = {
  en: 'WeChat allows only 5 messages until the customer writes again.',
  zh: '客户再次发言前，微信最多允许发送 5 条消息。',
};

const NO_ACCOUNT = { en: 'WeChat has no such account.', zh: '找不到这个客服账号。' };
const CLOSED = { en: 'The conversation had been closed.', zh: '会话已经关闭。' };

const PASSING: Record<number, Wording> = {
  ...Object.fromEntries(STALE_ACCESS_TOKEN.map((code) => [code, TOKEN])),
  [-1]: BUSY,
  ...Object.fromEntries(RATE_LIMITED.map((code) => [code, BUSY])),
  40001: { en: 'The Secret is wrong, or was reset.', zh: 'Secret 不正确，或已被重置。' },
  40013: { en: 'The company ID is wrong.', zh: '企业 ID 不正确。' },
  48002: {
    en: 'The app may not call Customer Service. Add it to the apps that can call its API.',
    zh: '该应用无权调用微信客服，请把它加入“微信客服 → 可调用接口的应用”。',
  },
  48007: {
    en: 'The app does not manage this account. Set the account to be managed through the API.',
    zh: '该应用无权管理这个客服账号，请在“通过 API 管理微信客服账号”中勾选它。',
  },
  60020: {
    en: "This server's IP address is not among the app's trusted IPs.",
    zh: '本服务器的 IP 不在该应用的“企业可信 IP”中。',
  },
  95011: {
    en: "Customer Service is managed in WeCom, so use the Secret of a self-built app from WeCom's console.",
    zh: '微信客服已在企业微信中管理，请使用企业微信自建应用的 Secret。',
  },
  95012: {
    en: 'Customer Service is not in use in WeCom. Turn it on in the admin console.',
    zh: '尚未在企业微信中使用微信客服，请到管理后台开启。',
  },
  95017: { en: "Customer Service's API is switched off. Turn it on.", zh: '微信客服的 API 开关已关闭，请开启。' },
};

const FINAL: Record<number, Wording> = {
  95000: NO_ACCOUNT,
  95001: TOO_MANY,
  95002: TOO_LATE,
  95004: NO_ACCOUNT,
  95013: CLOSED,
  95016: { en: 'WeChat does not allow this hand-over now.', zh: '微信目前不允许这样转接会话。' },
  95018: {
    en: 'WeChat does not let the bot write here. Check that the company is verified, and that the API manages the account.',
    zh: '微信不允许机器人在此会话中发消息。请确认企业已完成验证，且该客服账号通过 API 管理。',
  },
};

export function wechatErrorOf(code: number, message: string) {
  const known = PASSING[code] ?? FINAL[code] ?? { en: 'WeChat refused the call.', zh: '微信拒绝了这次调用。' };
  const address = code === 60020 && message.match(/from ip: ([\d.a-f:]{3,45})/)?.[1];
  const detail = address ? `${code}, IP ${address}` : code;
  return new WechatError(
    { en: `${known.en} (${detail})`, zh: `${known.zh}（${detail}）` },
    { code, passing: code in PASSING },
  );
}

/** After these, nothing more can reach the customer. */
const UNREACHABLE: Record<number, Wording> = {
  1: NO_ACCOUNT,
  2: { en: 'The app is switched off.', zh: '应用已关闭。' },
  4: TOO_LATE,
  5: CLOSED,
  10: { en: 'The customer refuses messages.', zh: '客户拒收了消息。' },
};
const UNDELIVERED: Record<number, Wording> = {
  ...UNREACHABLE,
  6: TOO_MANY,
  8: { en: 'The company is not verified. Verify it in WeCom.', zh: '企业主体未验证，请在企业微信中完成验证。' },
  11: {
    en: 'Somebody in the company has to sign in to the WeCom app.',
    zh: '企业需至少有一名成员登录过企业微信 App。',
  },
  13: { en: 'Its security rules stopped it.', zh: '消息受到安全限制。' },
};

/** Why a message that WeChat had accepted did not arrive. */
export function undeliveredReason(type: number) {
  const why = UNDELIVERED[type] ?? { en: `Its reason is ${type}.`, zh: `原因代码 ${type}。` };
  const error = { en: `WeChat did not deliver the reply. ${why.en}`, zh: `微信未能送达回复。${why.zh}` };
  return { error, isReachable: !(type in UNREACHABLE) };
}
