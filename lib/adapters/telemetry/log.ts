import { pino } from 'pino';
import { Problem } from '@/lib/domain/problem';

/** Libraries put the values that upset them in quotes, in an address, or on the lines after the first. */
const withoutValues = (message: string) =>
  (message.trim().split('\n')[0] ?? '')
    .replace(/["'“].*/, '…')
    .replace(/\w+:\/\/\S+/g, (address) => (URL.canParse(address) ? new URL(address).host : '…'))
    .slice(0, 200);

/** What a log may say of an error: its kind and where it arose, but no value that it quotes or carries. */
export function describeError(error: unknown, depth = 0): object {
  if (!(error instanceof Error)) return { type: typeof error };
  const { code, meta } = error as {
    code?: unknown;
    meta?: { driverAdapterError?: { cause?: { originalCode?: string } } };
  };
  const stack = error.stack ?? '';
  const end = stack.indexOf(error.message);
  const frames = end < 0 ? [] : stack.slice(end + error.message.length).split('\n');
  return {
    type: error.constructor.name,
    code: typeof code === 'string' ? code : undefined,
    sqlState: meta?.driverAdapterError?.cause?.originalCode,
    // A Problem may pass on a provider's words, which may quote the request.
    message: error instanceof Problem ? undefined : withoutValues(error.message),
    stack: frames.filter((line) => /^\s+at /.test(line)).map((line) => line.trim()),
    cause: error.cause && depth < 3 ? describeError(error.cause, depth + 1) : undefined,
  };
}

/** One JSON object a line. */
export const createLog = (level: string) => pino({ level, serializers: { err: (error) => describeError(error) } });
