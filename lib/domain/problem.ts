import type { Wording } from './wording';

/** One fault among several: a field of a request, or a place in a file. */
export type Fault = { message: Wording; path?: string; line?: number; column?: number };

type Details = {
  cause: Wording;
  fix?: Wording;
  /** Data a program or screen needs to recover, such as the clashing rows. */
  values?: Record<string, unknown>;
  errors?: Fault[];
  retryAfterSeconds?: number;
};

/** An expected failure: a stable code for programs, the cause and the fix for people. */
export class Problem extends Error {
  constructor(
    readonly status: number,
    readonly code: string,
    readonly details: Details,
  ) {
    super([details.cause.en, details.fix?.en].filter(Boolean).join(' '));
  }
}

export const notFound = (noun: Wording, id: string) =>
  new Problem(404, 'not_found', {
    cause: { en: `There is no ${noun.en} "${id}".`, zh: `找不到${noun.zh}“${id}”。` },
    values: { id },
  });
