import { RE2JS } from 're2js';
import { z } from 'zod';
import { PROMPT_LIMITS } from './limits';
import { compiling, SourceError } from './source-error';

/** A regular expression that runs in linear time, whatever the text. */
export type Pattern = { source: string; test(text: string): boolean; find(text: string): string | undefined };

function parse(source: string): RE2JS {
  try {
    return RE2JS.compile(RE2JS.translateRegExp(source));
  } catch (error) {
    const reason = (error as Error).message.replace('error parsing regexp: ', '');
    throw new SourceError({
      en: `This pattern cannot be read: ${reason}. Patterns are RE2, which has no lookaround and no backreferences.`,
      zh: `正则表达式有误：${reason}。这里使用 RE2 语法，不支持环视和反向引用。`,
    });
  }
}

export function compilePattern(source: string): Pattern {
  const { patternCharacters, patternInstructions } = PROMPT_LIMITS;
  const regex = source.length <= patternCharacters && parse(source);
  if (!regex || regex.programSize() > patternInstructions) {
    throw new SourceError({
      en: `This pattern is too large: at most ${patternCharacters} characters, and ${patternInstructions} steps with its repeats written out.`,
      zh: `正则表达式太大：最多 ${patternCharacters} 个字符，重复部分展开后最多 ${patternInstructions} 步。`,
    });
  }
  return {
    source,
    test: (text) => regex.test(text),
    // The first group if there is one, so that a pattern can pick a value out of its surroundings.
    find(text) {
      const match = regex.exec(text);
      return match?.[1] ?? match?.[0];
    },
  };
}

export const Pattern = z.string().min(1).transform(compiling(compilePattern));
