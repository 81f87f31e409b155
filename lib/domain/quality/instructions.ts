import type { Language } from '../detectors';
import type { Prompt } from '../prompt/schema';

// What a prompt asks for in prose. This is a reading of its words, so it is trusted less than a setting.

const INCLUDE = /\{%-?\s*(?:include|render)\s+(["'])(.+?)\1\s*-?%\}/g;
const COMMENT = /\{%-?\s*comment\b.*?endcomment\s*-?%\}/gs;

/** Its instructions, with the fragments that it includes written out, and its constraints that always apply. */
export function proseOf(prompt?: Prompt, fragments: Prompt[] = []): string {
  const written = new Set<string>();
  const expand = (source: string): string =>
    source.replace(COMMENT, '').replace(INCLUDE, (_tag, _quote, id) => {
      if (written.has(id)) return '';
      written.add(id);
      const messages = fragments.find((fragment) => fragment.id === id)?.messages ?? [];
      return messages.flatMap(({ role, content }) => (role === 'system' ? expand(content.source) : [])).join('\n\n');
    });
  return [
    ...(prompt?.messages ?? []).flatMap(({ role, content }) => (role === 'assistant' ? [] : content)),
    ...(prompt?.constraints ?? []).flatMap(({ when, text }) => (when ? [] : text)),
  ]
    .map(({ source }) => expand(source))
    .join('\n\n');
}

const SENTENCE_END = /[.。!！?？;；\n]/;
const ITEM = /^\s*(?:[-*•]|\d+[.、)）])\s*/;
/** No order is longer, and patterns would be slow on what is. */
const LONGEST_SENTENCE = 1000;

/** Each item of a list goes on from the line that opens it, such as "Do not:". */
function withListsSpeltOut(prose: string): string {
  let opening = '';
  return prose.replace(/^.+$/gm, (line) => {
    if (ITEM.test(line)) return opening + line.replace(ITEM, '');
    const last = line.split(SENTENCE_END).at(-1)?.slice(-100) ?? '';
    opening = /^([^{}]*)[:：][*\s]*$/.exec(last)?.[1]?.concat(' ') ?? '';
    return line;
  });
}

/** `always` is false inside a template's condition. A line that goes on in lower case was only wrapped. */
export function sentencesOf(prose: string): { text: string; always: boolean }[] {
  const unwrapped = prose
    .replaceAll('’', "'")
    .replace(/\b(?:e\.g|i\.e)\./g, 'like')
    .replace(/(?<=[a-z,])\n(?=[a-z])/g, ' ');
  const plain = withListsSpeltOut(unwrapped).replace(/[*_`]/g, '');
  let depth = 0;
  return plain.split(/(\{%[^%]*%\})/).flatMap((piece, at) => {
    if (at % 2 === 0)
      return piece.split(SENTENCE_END).map((text) => ({ text: text.slice(-LONGEST_SENTENCE), always: depth <= 0 }));
    const [, ends, opens] = /^\{%-?\s*(end)?(if|unless|case)\b/.exec(piece) ?? [];
    if (opens) depth += ends ? -1 : 1;
    return [];
  });
}

const LENGTH =
  /(?:under|at most|within|(?:more|longer|fewer|less) than|exceed|up to|maximum(?: of)?) (\d+) (words|characters)|(?:不[要得能]?超过|最多|不多于) ?(\d+) ?个?字|(\d+) ?个?字[以之]?内/i;
const OF_REPLIES = /\b(?:repl(?:y|ies)|answers?|responses?|respond)\b|回答|回复|答复/i;
const LOOSELY =
  /\b(?:if|when|unless|except|usually|try|ideally|sentence|line|paragraph)\b|如果|若|除非|尽量|一般|通常|每[句行段]|(?<!回答|回复)时/i;

/** `isFirm` where the limit is on every whole reply. */
export function statedLength(
  prose: string,
): { most: number; unit: 'words' | 'characters'; isFirm: boolean } | undefined {
  const match = LENGTH.exec(prose);
  if (!match || /(?<!(?:no|not|never|n't)(?: \w+)?) (?:more|longer) than \d/i.test(prose)) return;
  const [order, ...others] = sentencesOf(prose).filter(({ text }) => LENGTH.test(text));
  return {
    most: Number(match[1] ?? match[3] ?? match[4]),
    unit: /words/i.test(match[2] ?? '') ? 'words' : 'characters',
    isFirm: Boolean(order?.always && !others.length && OF_REPLIES.test(order.text) && !LOOSELY.test(order.text)),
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
  return sentencesOf(prose).some(({ text, always }) => always && order.test(text) && !HEDGED.test(text))
    ? named[0]
    : undefined;
}
