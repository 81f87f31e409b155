import { z } from 'zod';
import type { Wording } from '../../wording';

/** A fault in a template, a condition or a pattern, `offset` characters into its text. */
export class SourceError extends Error {
  constructor(
    readonly wording: Wording,
    readonly offset = 0,
  ) {
    super(wording.en);
  }
}

/** For `transform`: compiles a field, and turns a SourceError into an issue that remembers its place. */
export const compiling =
  <Source, Compiled>(compile: (source: Source) => Compiled) =>
  (source: Source, context: z.RefinementCtx): Compiled => {
    try {
      return compile(source);
    } catch (error) {
      if (!(error instanceof SourceError)) throw error;
      const { wording, offset } = error;
      context.addIssue({ code: 'custom', message: wording.en, params: { wording, offset } });
      return z.NEVER;
    }
  };
