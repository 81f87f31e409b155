import type { ProblemBody } from '@/lib/api/control/problem';
import type { Locale } from '@/lib/domain/wording';

type Details = Pick<ProblemBody, 'status' | 'code' | 'cause' | 'fix' | 'values' | 'errors'>;

/** A failed call, already in the reader's language. */
export class ApiError extends Error {
  constructor(readonly problem: Details) {
    super(problem.cause);
  }
}

const UNREACHABLE = {
  en: { cause: 'Reins cannot be reached.', fix: 'Check your connection, then try again.' },
  zh: { cause: '连接不上 Reins。', fix: '请检查网络后重试。' },
};

/** The JSON reply, or an ApiError. */
export async function request(url: string, locale: Locale, init: RequestInit & { headers?: Record<string, string> }) {
  const response = await fetch(url, { ...init, headers: { 'accept-language': locale, ...init.headers } }).catch(
    () => undefined,
  );
  init.signal?.throwIfAborted();
  if (response?.ok) return response.json();
  if (response?.headers.get('content-type')?.includes('problem+json')) throw new ApiError(await response.json());
  throw new ApiError({ status: response?.status ?? 503, code: 'unreachable', ...UNREACHABLE[locale] });
}
