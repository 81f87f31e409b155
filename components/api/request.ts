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

type Init = RequestInit & { headers?: Record<string, string> };

/** The JSON reply, or an ApiError. */
export const request = async (url: string, locale: Locale, init: Init) => (await respond(url, locale, init)).json();

/** For a file that takes a while to make, so that the screen can say so, and show a failure. */
export async function download(url: string, locale: Locale, name: string) {
  const response = await respond(url, locale, {});
  const file = await response.blob().catch(() => {
    throw new ApiError({ status: 503, code: 'unreachable', ...UNREACHABLE[locale] });
  });
  saveFile(file, name);
}

export function saveFile(file: Blob, name: string) {
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement('a'), { href, download: name }).click();
  URL.revokeObjectURL(href);
}

async function respond(url: string, locale: Locale, init: Init) {
  const response = await fetch(url, { ...init, headers: { 'accept-language': locale, ...init.headers } }).catch(
    () => undefined,
  );
  init.signal?.throwIfAborted();
  if (response?.ok) return response;
  if (response?.headers.get('content-type')?.includes('problem+json')) throw new ApiError(await response.json());
  throw new ApiError({ status: response?.status ?? 503, code: 'unreachable', ...UNREACHABLE[locale] });
}
