import { z } from 'zod';
import { worded } from '@/lib/domain/parse';
import type { Values } from './request';

export const MOST_REQUEST_MESSAGES = 10_000;

/** Apps often number their users and conversations. */
export const Id = z
  .union([z.string().max(256), z.int().transform(String)])
  .nullish()
  .transform((id) => id || undefined);

/** Kept as it came, since a copy would drop a field called `__proto__`. */
export const RequestValues = z
  .custom<Values>(
    (value) => typeof value === 'object' && !Array.isArray(value),
    worded({ en: 'must be an object', zh: '必须是对象' }),
  )
  .nullish();

/** What any caller may say about a turn, over HTTP or through the SDK. */
export const turnFields = {
  conversation: Id,
  input: RequestValues,
  facts: RequestValues,
  channel: Id,
  locale: Id,
  device: Id,
  scenario: Id,
};
