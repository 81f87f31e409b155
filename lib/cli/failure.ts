import { type Fault, Problem } from '@/lib/domain/problem';
import type { Wording } from '@/lib/domain/wording';
import { isJsonOnly, localize, printJson, warn } from './terminal';

const EXIT = { failed: 1, usage: 2, clash: 3, blocked: 4, access: 5, server: 6 } as const;

export function exitWith(outcome: keyof typeof EXIT) {
  process.exitCode = EXIT[outcome];
}

export const usageError = (cause: Wording, fix?: Wording) => new Problem(400, 'usage', { cause, fix });

/** For a sentence that comes in the reader's language already. */
export const untranslated = (text: string): Wording => ({ en: text, zh: text });

export const formatPosition = (file: string, { line = 1, column = 1 }: Pick<Fault, 'line' | 'column'>) =>
  `${file}:${line}:${column}`;

export function exitReasonOf({ status, code }: Problem): keyof typeof EXIT {
  if (status === 401 || status === 403) return 'access';
  if (status >= 500 || status === 429) return 'server';
  if (code === 'stale_revision' || code === 'rows_clash') return 'clash';
  return status === 409 ? 'blocked' : 'usage';
}

function asProblem(error: unknown): Problem {
  if (error instanceof Problem) return error;
  const { path, code, message, cause: inner } = error as NodeJS.ErrnoException;
  const reason = inner instanceof Error ? `: ${inner.message}` : '';
  if (!path) return new Problem(400, 'unexpected', { cause: untranslated(message + reason) });
  const cause =
    code === 'ENOENT'
      ? { en: `${path} does not exist.`, zh: `找不到 ${path}。` }
      : { en: `${path} cannot be used: ${message}`, zh: `无法使用 ${path}：${message}` };
  return new Problem(400, 'file', { cause });
}

function explain({ code, details: { cause, fix, values, errors = [] } }: Problem) {
  const faults = errors.map((fault) => ({ ...fault, message: localize(fault.message) }));
  if (isJsonOnly)
    return printJson({ error: { code, cause: localize(cause), fix: fix && localize(fix), values, errors: faults } }, 0);
  warn(cause, 'red');
  for (const { path, line, column, message } of faults)
    if (!localize(cause).includes(message)) warn(`  ${[path, line, column].filter(Boolean).join(':')}: ${message}`);
  if (fix) warn(fix);
}

export function reportFailure(error: unknown) {
  const problem = asProblem(error);
  const outcome = exitReasonOf(problem);
  explain(problem);
  exitWith(outcome);
  return outcome;
}
