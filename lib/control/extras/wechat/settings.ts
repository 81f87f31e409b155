import { z } from 'zod';
import { Name } from '@/lib/domain/name';
import { worded } from '@/lib/domain/parse';
import type { Wording } from '@/lib/domain/wording';

export const OFFICIAL_API = 'https://qyapi.weixin.qq.com';

/** Pasted values often bring a space or a line break along. */
const pasted = (pattern: RegExp, wording: Wording) =>
  z
    .string()
    .trim()
    .refine((text) => pattern.test(text), worded(wording));

const AS_SHOWN = {
  en: 'Copy it exactly as the WeCom console shows it.',
  zh: '请从企业微信管理后台原样复制。',
};

const Values = z
  .record(z.string().max(200), z.unknown())
  .refine(
    (values) => JSON.stringify(values).length <= 100_000,
    worded({ en: 'Use at most 100,000 characters.', zh: '最多 100,000 个字符。' }),
  );

export const SecretsInput = z.object({
  secret: pasted(/^[!-~]{1,200}$/, AS_SHOWN).describe("The app's Secret"),
  token: pasted(/^[A-Za-z0-9]{1,32}$/, {
    en: 'The Token has at most 32 letters and digits.',
    zh: 'Token 由英文字母和数字组成，最长 32 位。',
  }).describe("The callback's Token"),
  aesKey: pasted(/^[A-Za-z0-9+/]{43}$/, {
    en: 'The EncodingAESKey has exactly 43 characters.',
    zh: 'EncodingAESKey 应为 43 位。',
  }).describe("The callback's EncodingAESKey"),
});

export const ChannelSettings = SecretsInput.extend({
  name: z.string().trim().min(1).max(100),
  environment: z.string(),
  prompt: Name,
  corpId: pasted(/^[\w-]{1,64}$/, AS_SHOWN),
  account: pasted(/^[\w-]{1,128}$/, AS_SHOWN)
    .optional()
    .describe('The open_kfid. Answering begins once it is set.'),
  input: Values.optional().describe('The `input` of every turn'),
  facts: Values.optional().describe('The `facts` of every turn'),
  staffed: z.boolean().optional().describe('Whether people take hand-overs in WeCom. True unless stated.'),
  enabled: z.boolean().optional(),
  apiUrl: z
    .url({ protocol: /^https?$/, hostname: /./, normalize: true, abort: true })
    .max(500)
    .refine(
      (url) => !/[?#@]/.test(url),
      worded({ en: 'Leave out any user name, password and query.', zh: '网址中请勿包含用户名、密码或参数。' }),
    )
    .transform((url) => url.replace(/(\/cgi-bin)?\/*$/, ''))
    .optional()
    .describe(`For a proxy with a fixed IP address. ${OFFICIAL_API} unless stated.`),
});
