import { classifyInput } from './classifier';
import { stripReplyEmoji } from './emoji';
import { checkInputSchema } from './input-schema';
import { maskInput } from './personal-data';
import { filterProhibitedWords, refuseProhibitedWords } from './prohibited-words';
import type { InputGuard, OutputGuard } from './types';

/** In order: masking comes first, and what costs a model call last. */
export const INPUT_GUARDS: readonly InputGuard[] = [maskInput, checkInputSchema, refuseProhibitedWords, classifyInput];

/** The names in the verdicts of those that can turn a customer away, which a canary counts as harm. */
export const REFUSING_GUARDS = ['prohibited_words', 'classifier'];

/** In order: words come after emoji, since taking an emoji out can join a word up. */
export const OUTPUT_GUARDS: readonly OutputGuard[] = [stripReplyEmoji, filterProhibitedWords];
