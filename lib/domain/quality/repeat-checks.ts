import { cellOf, historyOf, type Row } from '../corpus/row';
import { letterOverlap, lettersOf, numbersIn } from '../detectors/similarity';
import { figure } from '../wording';
import { type Check, countMessage, perCorpus, REMOVE, where } from './finding';
import { findNearDuplicates } from './near-duplicates';

const NEARLY = 0.85;
/** A document becomes several long rows under one heading, and those do not contradict each other. */
const PASSAGE = 200;

/** What each row asks, with the turns that lead up to it. */
const questionsOf = perCorpus((rows) =>
  rows.map((row) => lettersOf(historyOf(row).reduce((said, { content }) => said + content, '') + row.input)),
);

/** For each row that is an exact copy, the first row like it. */
const findCopies = perCorpus((rows) => {
  const firsts = new Map<string, number>();
  const copies = new Map<number, number>();
  rows.forEach((row, at) => {
    const key = `${row.input.trim()}\0${row.output.trim()}\0${cellOf(row, 'history')}`;
    const first = firsts.get(key);
    if (first === undefined) firsts.set(key, at);
    else if (key !== '\0\0') copies.set(at, first);
  });
  return copies;
});

const pointTo = (others: Map<number, number>, en: string, zh: (row: string) => string) => (_: Row, at: number) => {
  const row = figure((others.get(at) ?? 0) + 1);
  return { en: `${en} row ${row}`, zh: zh(`第 ${row} 行`) };
};

export const duplicate: Check = (subject) => {
  const copies = findCopies(subject);
  return {
    severity: 'warn',
    rows: [...copies.keys()],
    message: countMessage(subject, 'repeats|repeat an earlier row', '与前面的行完全重复'),
    note: pointTo(copies, 'Same as', (row) => `与${row}相同`),
    fix: { ...REMOVE, label: { en: 'Keep one of each', zh: '每组只留一条' } },
  };
};

export const near_duplicate: Check = (subject) => {
  const { rows } = subject;
  const copies = findCopies(subject);
  const texts = questionsOf(subject).map((question, at) =>
    copies.has(at) ? '' : question || lettersOf(rows[at]?.output ?? ''),
  );
  const answers = new Map<string, string>();
  const answerOf = ({ output }: Row) => answers.get(output) ?? answers.set(output, lettersOf(output)).get(output);
  const numbers = ({ input, output }: Row) => numbersIn(`${input} ${output}`).join();
  const alike = findNearDuplicates(texts, (at, earlier) => {
    const [row, other] = [rows[at] as Row, rows[earlier] as Row];
    // Answers must be the same: one changed word, such as "not", makes another answer.
    const sameAnswer =
      row.output === other.output ||
      (Math.abs(row.output.length - other.output.length) <= 4 && answerOf(row) === answerOf(other));
    return (
      sameAnswer && numbers(row) === numbers(other) && letterOverlap(texts[at] ?? '', texts[earlier] ?? '') >= NEARLY
    );
  });
  return {
    severity: 'warn',
    rows: [...alike.keys()],
    message: countMessage(subject, 'is|are almost the same as an earlier row', '与前面的行几乎一样'),
    note: pointTo(alike, 'Like', (row) => `与${row}相近`),
    fix: { ...REMOVE, label: { en: 'Keep one of each', zh: '每组只留一条' } },
  };
};

export const conflict: Check = (subject) => {
  const { rows, kind } = subject;
  const groups = new Map<string, number[]>();
  questionsOf(subject).forEach((question, at) => {
    const output = rows[at]?.output.trim();
    if (question && output && (kind !== 'knowledge' || output.length < PASSAGE))
      groups.get(question)?.push(at) ?? groups.set(question, [at]);
  });
  const rivals = new Map<number, number>();
  for (const group of groups.values()) {
    if (group.length < 2) continue;
    const answers = group.map((at) => rows[at]?.output ?? '').map((output) => lettersOf(output) + numbersIn(output));
    const other = group[answers.findIndex((answer) => answer !== answers[0])];
    if (other === undefined) continue;
    for (const [place, at] of group.entries()) rivals.set(at, answers[place] === answers[0] ? other : (group[0] ?? 0));
  }
  return {
    severity: 'warn',
    rows: [...rivals.keys()],
    message: countMessage(
      subject,
      'answers|answer a question that another row answers differently',
      '问题相同，回答却不一致',
    ),
    note: pointTo(rivals, 'Differs from', (row) => `与${row}不一致`),
  };
};

export const leak: Check = (subject) => {
  const { rows, kind, counterpart } = subject;
  if (!counterpart) return;
  const theirs = new Set(questionsOf({ ...subject, rows: counterpart }));
  const ours = questionsOf(subject);
  const [en, zh] = kind === 'cases' ? ['examples', '示例'] : ['test cases', '测试用例'];
  return {
    severity: 'warn',
    rows: where(rows, (_, at) => ours[at] && theirs.has(ours[at])),
    message: countMessage(
      subject,
      `is|are also among the ${en}, so the sandbox looks better than it is`,
      `也出现在${zh}里，沙盒测试的结果会虚高`,
    ),
    fix: REMOVE,
  };
};
