import type { Shape } from './shape';

const { raw } = String;

const SENTENCE_MARK = '!?.,~…。，！？、～';
const ALONE = raw`(?<![^\s${SENTENCE_MARK}])`;
const ALONE_OR_AFTER_HAN = raw`(?<![^\s${SENTENCE_MARK}\p{sc=Han}])`;
const ALONE_OR_AFTER_WORD = raw`(?<![^\s${SENTENCE_MARK}\p{L}\p{Emoji_Presentation}])`;
const ENDS = raw`(?![^\s${SENTENCE_MARK}])`;
const NOT_IN_A_WORD = raw`(?<![\w\[\\/@=])`;
const NO_WORD_FOLLOWS = raw`(?![\w/@=])`;
/** In "答案:D" the letter is an answer. */
const NOT_A_LABEL = '(?<!答案|选项|选择|等级|级别|型号|类型|尺码|座位|档位|分区|盘符|罩杯|评级)';
const TEAR = `['’",]?`;

/** Faces without brackets. "8)", "B)", "x3" and ":0" are left alone: they are far more often lists and numbers. */
export const FACES: Shape[] = [
  { before: ALONE_OR_AFTER_WORD, parts: [':', "['’]?", '-?', raw`\){1,6}`], after: raw`(?![\w;{])` },
  { before: ALONE_OR_AFTER_WORD, parts: [':', "['’]?", '-?', raw`\({1,6}`], after: ENDS },
  { before: ALONE_OR_AFTER_WORD, parts: ['[:;]', '-', '[)DPpOo]'], after: raw`(?![\w\-])` },
  { before: ALONE_OR_AFTER_HAN, parts: ['[;=：]', '-?', '[)）]'], after: raw`(?![\w;{])` },
  { before: ALONE_OR_AFTER_HAN + NOT_A_LABEL, parts: ['[:;]', '[DPp]'], after: ENDS },
  { before: ALONE, parts: [raw`[>\]oO0',]?`, '[:;=]', TEAR, '-?', raw`[()\]D]`], after: ENDS },
  { before: ALONE, parts: [raw`[>\]',]?`, '[:=]', TEAR, '-', raw`[\[|/\\*@$03PpdOoSsZz]`], after: ENDS },
  { before: raw`(?<!\S)`, parts: ['>?', ':', "'?", raw`[\[|/\\*@$3OoS]`], after: raw`(?![^\s!])` },
  { before: ALONE, parts: ['=', '[Pp]'], after: ENDS },
  { before: ALONE, parts: ['[8BxX;]', '-', raw`[)\]]`], after: ENDS },
  { before: `${ALONE_OR_AFTER_HAN}(?<!Adobe )`, parts: ['[xX]', 'D{1,5}'], after: ENDS },
  {
    before: raw`(?<=^|[!.~。！～] ?|\b(?:[Yy]ou|[Tt]hanks|much|it|[Ll]ove) )`,
    parts: ['<', raw`[/\\]?`, '3'],
    after: raw`(?![^\n!])`,
  },
  { before: raw`(?<=\b(?:I|[Ww]e) )`, parts: ['<', '3'], after: ENDS },
  ...[
    ['[\\^＾]', '[_＿.\\-oOω▽∀‿]{1,4}', '[\\^＾~]', ';?'],
    ['[>＞]', '[_＿.﹏ω]{1,3}', '[<＜]'],
    ['-', '[_＿]{1,3}', '-', '[|#;]{0,3}'],
    ['T', '[_＿^﹏-]', 'T'],
    ['Q', '[AwωД_]', 'Q'],
    ['[oO]', '_', '[oO]'],
    ['@', '_', '@'],
    [';', '_', ';'],
    ['=', '[_.]', '='],
    ['→', '_', '→'],
    ['←', '_', '←'],
    ['[ಠಥʘ눈≖◕⊙◉╥♥♡￣≧╯∩☆★•]', '[_＿‿︿﹏▽∀ω益□Дд▃▂△⌣◡ᴗ]{1,3}', '[ಠಥʘ눈≖◕⊙◉╥♥♡￣≦╰∩☆★•]'],
  ].map((parts) => ({ before: NOT_IN_A_WORD, parts, after: NO_WORD_FOLLOWS })),
  { before: ALONE_OR_AFTER_HAN, parts: [raw`\^`, raw`\^`], after: raw`(?![\w^])` },
];
