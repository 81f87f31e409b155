import { isBlankRow } from './sheet';

const words = (list: string) => list.trim().split(/\s+/);

/** The usual headings, the surest first. */
const USUAL = {
  input: words(`
    input question 问题 問題 标准问题 标准问 標準問題 用户问题 客户问题 顾客问题 常见问题 问题描述 问题内容 输入 輸入 用户输入
    提问 问句 问法 问 問 q query userinput userquestion customerquestion usermessage customermessage userquery utterance utt
    prompt instruction request user customer human 用户 客户 顾客 买家 用户说 客户说 frage pregunta pergunta 質問 질문
    title 标题 標題 heading term 术语 词条 sentence text 文本 句子 message 消息 content 内容`),
  output: words(`
    output answer 答案 回答 回复 回覆 答复 标准答案 標準答案 标准回复 标准回答 参考答案 客服回复 客服回答 回复内容 答案内容 输出 輸出
    期望输出 期望回复 预期答案 话术 回复话术 答 response reply completion expected expectedoutput expectedanswer ideal a
    assistant agent bot 客服 机器人 antwort réponse respuesta resposta 답변 target content body text 内容 正文 definition
    description 说明 intent 意图 labeltext label 标签 category 分类 类别 class`),
};
const SERIAL = new Set(words('id no num number index row 序号 编号 行号 序號 編號'));

/** Without case, spacing, plural, or a note such as "(required)". */
const plain = (heading: string) =>
  heading
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[([【].{0,40}?[)\]】]/g, '')
    .replace(/[^\p{L}\p{N}]/gu, '')
    .replace(/(?<=[a-z]{3}[^s])s$/, '');

/** A heading such as "问题 Question" counts by either half. */
export const spellingsOf = (heading: string) =>
  heading.length > 60 ? [] : [heading, ...(/^(\p{sc=Han}+)[\s/]*(\w+)$/u.exec(heading)?.slice(1) ?? [])].map(plain);

/** The index of the column that usually plays this part, or -1. */
export function guessColumn(headings: string[], part: 'input' | 'output', taken = -1): number {
  const exact = headings.indexOf(part);
  if (exact >= 0 && exact !== taken) return exact;
  const spellings = headings.map((heading, index) => (index === taken ? [] : spellingsOf(heading)));
  const best = USUAL[part].find((usual) => spellings.some((some) => some.includes(usual)));
  return spellings.findIndex((some) => best && some.includes(best));
}

export function namedColumn(headings: string[], name: string): number {
  const exact = headings.indexOf(name);
  return exact >= 0
    ? exact
    : headings.findIndex((heading) => heading.trim().toLowerCase() === name.trim().toLowerCase());
}

export const isSerialNumberHeading = (heading: string) => !plain(heading) || SERIAL.has(plain(heading));

/** How many of the two parts these headings name. */
export function countKnownHeadings(headings: string[]): number {
  const input = guessColumn(headings, 'input');
  return Number(input >= 0) + Number(guessColumn(headings, 'output', input) >= 0);
}

const ROWS_SEARCHED = 30;
const filled = (cells: string[]) => cells.filter((cell) => cell.trim()).length;
const isSentence = (cell: string) => /[?？。!！]\s*$/.test(cell) || cell.length > 60;

/** The number of the row that holds the headings, past any title above it; 0 when the sheet starts with data. */
export function findHeaderRow(rows: string[][], named: string[]): number {
  const top: { cells: string[]; number: number }[] = [];
  for (let at = 0; at < rows.length && top.length < ROWS_SEARCHED; at++) {
    const cells = rows[at] ?? [];
    if (!isBlankRow(cells)) top.push({ cells, number: at + 1 });
  }
  const widths = top.map(({ cells }) => filled(cells)).sort((a, b) => a - b);
  const width = Math.min(widths[widths.length >> 1] ?? 0, 2);
  const wide = top.filter(({ cells }) => filled(cells) >= width);
  const sure =
    top.find(({ cells }) => named.length && named.every((name) => namedColumn(cells, name) >= 0)) ??
    top.find(({ cells }) => countKnownHeadings(cells) === 2) ??
    wide.slice(0, 3).find(({ cells }) => countKnownHeadings(cells));
  if (sure) return sure.number;
  return wide[0] && !wide[0].cells.some(isSentence) ? wide[0].number : 0;
}
