import { z } from 'zod';
import type { Problem } from '@/lib/domain/problem';
import type { Locale } from '@/lib/domain/wording';

/** RFC 9457, with the cause and the fix apart so that a screen can lay them out. */
export const ProblemBody = z.object({
  type: z.string(),
  title: z.string(),
  status: z.int(),
  detail: z.string(),
  code: z.string(),
  cause: z.string(),
  fix: z.string().optional(),
  values: z.record(z.string(), z.unknown()).optional(),
  errors: z
    .array(
      z.object({
        message: z.string(),
        path: z.string().optional(),
        line: z.int().optional(),
        column: z.int().optional(),
      }),
    )
    .optional(),
});
export type ProblemBody = z.infer<typeof ProblemBody>;

export function problemResponse({ status, code, details }: Problem, locale: Locale): Response {
  const cause = details.cause[locale];
  const fix = details.fix?.[locale];
  const body: ProblemBody = {
    type: `urn:reins:problem:${code}`,
    title: code.replaceAll('_', ' '),
    status,
    detail: fix ? `${cause} ${fix}` : cause,
    code,
    cause,
    fix,
    values: details.values,
    errors: details.errors?.map((fault) => ({ ...fault, message: fault.message[locale] })),
  };
  const headers = new Headers({ 'content-type': 'application/problem+json' });
  if (details.retryAfterSeconds) headers.set('retry-after', String(details.retryAfterSeconds));
  return new Response(JSON.stringify(body), { status, headers });
}
