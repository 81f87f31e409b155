import { Problem } from '@/lib/domain/problem';
import type { Wording } from '@/lib/domain/wording';

type Kind = {
  /** Ours. Never 401, 403 or 404, which would blame the caller's key or address. */
  status: number;
  /** By default `model_` and the kind. */
  code?: string;
  /** Another try may succeed. */
  retryable?: true;
  /** It says nothing about the model's health, so no caller can open a breaker for the others. */
  blameless?: true;
  what: Wording;
  fix?: Wording;
};

const CHECK_PROVIDER = { en: 'Check it under Settings, Providers.', zh: '请在“设置 > 模型服务”中检查。' };

const KINDS = {
  unreachable: {
    status: 502,
    retryable: true,
    what: { en: 'could not be reached', zh: '无法连接' },
    fix: CHECK_PROVIDER,
  },
  failed: { status: 502, retryable: true, what: { en: 'failed', zh: '调用失败' } },
  cut_off: { status: 502, retryable: true, what: { en: 'broke off its reply', zh: '的回复中断了' } },
  malformed: { status: 502, retryable: true, what: { en: 'sent an unreadable reply', zh: '的回复无法解析' } },
  empty: { status: 502, retryable: true, what: { en: 'sent an empty reply', zh: '的回复为空' } },
  timeout: { status: 504, retryable: true, what: { en: 'did not answer in time', zh: '响应超时' } },
  rate_limited: { status: 429, retryable: true, what: { en: 'is rate-limited', zh: '被限流' } },
  no_credit: {
    status: 502,
    what: { en: 'is out of credit', zh: '余额不足' },
    fix: { en: "Top up the account at the model's provider.", zh: '请到模型服务商处为账户充值。' },
  },
  forbidden: {
    status: 502,
    what: { en: 'is closed to this account or region', zh: '不对该账户或地区开放' },
    fix: {
      en: 'Ask the provider for access, call it from a region that it serves, or use another model.',
      zh: '请向服务商申请权限、从其支持的地区调用，或改用其他模型。',
    },
  },
  unauthorized: {
    status: 502,
    what: { en: "refused the provider's key", zh: '拒绝了模型服务的密钥' },
    fix: CHECK_PROVIDER,
  },
  not_found: { status: 502, what: { en: 'was not found at that address', zh: '在该地址不存在' }, fix: CHECK_PROVIDER },
  not_configured: { status: 502, blameless: true, what: { en: 'is not set up', zh: '尚未配置' }, fix: CHECK_PROVIDER },
  not_priced: {
    status: 502,
    blameless: true,
    what: { en: "has no price, so this key's spend limit cannot count it", zh: '没有价格，无法计入此密钥的费用上限' },
    fix: {
      en: 'Enter its price under Settings, Providers (0 for a free model).',
      zh: '请在“设置 > 模型服务”中填写价格（免费模型填 0）。',
    },
  },
  rejected: {
    status: 400,
    blameless: true,
    what: { en: 'rejected the request', zh: '拒绝了请求' },
    fix: {
      en: "Change or remove that setting, in the prompt's model section or in the call.",
      zh: '请在提示词的 model 部分或调用参数中修改或删除该设置。',
    },
  },
  too_long: {
    status: 400,
    // OpenAI's own, which apps catch to trim their history.
    code: 'context_length_exceeded',
    blameless: true,
    what: { en: 'was sent more than it can read', zh: '收到的内容超出了上下文长度' },
    fix: {
      en: "Send fewer or shorter messages, or lower the prompt's memory.tokens.",
      zh: '请减少或缩短消息，或调低提示词的 memory.tokens。',
    },
  },
  filtered: { status: 400, blameless: true, what: { en: 'refused this content', zh: '拒绝了该内容' } },
  out_of_tokens: {
    status: 502,
    blameless: true,
    what: { en: 'reached its token limit before it answered', zh: '在给出回答前已达到 token 上限' },
    fix: { en: 'Raise max_tokens.', zh: '请调高 max_tokens。' },
  },
  breaker_open: { status: 503, blameless: true, what: { en: 'is paused by its circuit breaker', zh: '已被熔断' } },
  cancelled: {
    status: 499,
    blameless: true,
    what: { en: 'was cancelled: the caller hung up', zh: '的调用已被调用方取消' },
  },
} satisfies Record<string, Kind>;

export type FailureKind = keyof typeof KINDS;

/** Why one try of one model failed. The message is the upstream's own account, if any, with no key in it. */
export class ModelFailure extends Error {
  readonly traits: Kind;

  constructor(
    readonly kind: FailureKind,
    detail = '',
    readonly retryAfterMs?: number,
  ) {
    super(detail);
    this.traits = KINDS[kind];
  }

  toProblem(model: string): Problem {
    const { status, code = `model_${this.kind}`, what, fix } = this.traits;
    const detail = this.message.replace(/[.。]$/, '');
    return new Problem(status, code, {
      cause: {
        en: `The model ${model} ${what.en}${detail && `: ${detail}`}.`,
        zh: `模型 ${model} ${what.zh}${detail && `：${detail}`}。`,
      },
      fix,
      values: { model },
      retryAfterSeconds: this.retryAfterMs === undefined ? undefined : Math.ceil(this.retryAfterMs / 1000),
    });
  }
}
