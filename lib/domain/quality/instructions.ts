import type { Language } from '../detectors';
import type { Prompt } from '../prompt/schema';

// What a prompt asks for in prose. This is a reading of its words, so it is trusted less than a setting.

export const proseOf = (prompt?: Prompt): string =>
  (prompt?.messages ?? []).flatMap(({ role, content }) => (role === 'assistant' ? [] : content.source)).join('\n');

export const forbidsEmoji = (prose: string): boolean =>
  /\b(?:no|not|never|don['’]t|avoid|without)\b(?: \w+){0,3} (?:emoji|emoticon)|(?:不|别|禁止|避免|勿|严禁)[^，。；\n]{0,8}(?:表情|emoji|颜文字)/i.test(
    prose,
  );

export function statedLength(prose: string): { most: number; unit: 'words' | 'characters' } | undefined {
  const match =
    /(?:under|at most|within|(?:more|longer|fewer|less) than|exceed|up to|maximum(?: of)?) (\d+) (words|characters)|(?:不[要得能]?超过|最多|不多于) ?(\d+) ?个?字|(\d+) ?个?字[以之]?内/i.exec(
      prose,
    );
  if (!match || /(?<!(?:no|not|never|n't)(?: \w+)?) (?:more|longer) than \d/i.test(prose)) return;
  return {
    most: Number(match[1] ?? match[3] ?? match[4]),
    unit: /words/i.test(match[2] ?? '') ? 'words' : 'characters',
  };
}

const NAMES: [Language, string][] = [
  ['zh', 'Chinese|中文|汉语'],
  ['en', 'English|英文|英语'],
  ['ja', 'Japanese|日文|日语'],
  ['ko', 'Korean|韩文|韩语'],
];
const HEDGED = /\b(?:if|when|unless|not|never|don't|or|same)\b|如果|若|除非|不要|禁止|否则|或|时/i;

/** The language that replies must be in, if the prompt names exactly one, and without conditions. */
export function statedLanguage(prose: string): Language | undefined {
  const [named, ...others] = NAMES.filter(([, names]) => new RegExp(names, 'i').test(prose));
  if (!named || others.length) return;
  const order = new RegExp(
    `(?:reply|respond|answer|write)(?: \\w+){0,3} in (?:simplified |plain )?(?:${named[1]})|(?:用|以)(?:简体|繁体)?(?:${named[1]})(?:进行)?(?:回答|回复|作答|交流)`,
    'i',
  );
  return prose.split(/[.。!！\n]/).some((sentence) => order.test(sentence) && !HEDGED.test(sentence))
    ? named[0]
    : undefined;
}
