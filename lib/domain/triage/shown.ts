// What the rows of a corpus and the text of a prompt show of a symptom themselves.
import type { Wording } from '../wording';
import { levelOf, type Question, type SymptomInCorpus, type TriageEvidence } from './evidence';
import { findingOf, type TriageFinding, type TriageVerdict } from './finding';
import { cameWithRelease } from './movement';

const SHOWING: Record<string, Wording> = {
  emoji: { en: 'have emoji', zh: '带表情' },
  repeat: { en: 'give one and the same answer', zh: '的回答完全相同' },
  contractFailure: { en: 'break the output contract', zh: '不符合输出约定' },
};
const COUNTED = { en: 'would count towards this ratio', zh: '会被计入这个比率' };

const CLEAN_ROWS = {
  en: 'Clean these rows and release them. Examples beat instructions.',
  zh: '请清理这些行并发布。示例对模型的影响大于指令。',
};
const RESTORE_ROWS = {
  en: 'Put back what these rows showed, and release them. Examples beat instructions.',
  zh: '请恢复这些行原有的写法并发布。示例对模型的影响大于指令。',
};

const shareOf = ({ showing, rows }: SymptomInCorpus) => showing / (rows || 1);

/** Whether these rows are at least twice as bad as those. */
export function areWorseRows(these: SymptomInCorpus, those: SymptomInCorpus, { worse }: Question) {
  const [more, fewer] = worse === 'down' ? [those, these] : [these, those];
  return more.showing > 0 && shareOf(fewer) <= shareOf(more) / 2;
}

export function verdictOnRows(shown: TriageEvidence['corpora'][number], evidence: TriageEvidence): TriageVerdict {
  const { before, showing } = shown;
  const came = cameWithRelease(evidence);
  const worsened = before && areWorseRows(shown, before, evidence);
  // Even one row may be what every customer asks about.
  if (worsened && came === 'yes') return 'cause';
  // Rows that never had something do not explain why replies lost it.
  if (evidence.worse === 'down') return worsened && came === 'unknown' ? 'possible' : 'clear';
  if (showing === 0) return 'clear';
  // A few such rows explain a rare symptom, but not a common one. A team's own words are seldom there by chance.
  if (shareOf(shown) < Math.min(0.2, levelOf(evidence.now, evidence) / 2 || 0.2))
    return evidence.source ? 'possible' : 'clear';
  const wereThere = before && showing <= before.showing && shareOf(shown) <= shareOf(before);
  return wereThere && came === 'yes' ? 'possible' : 'cause';
}

export const checkRows = (evidence: TriageEvidence): TriageFinding[] =>
  evidence.corpora.map((one) => {
    const { corpus, rows, showing, before } = one;
    const what = SHOWING[evidence.symptom] ?? COUNTED;
    const [was, wasZh] =
      before && before.showing !== showing
        ? [
            ` In the release before, ${before.showing} of ${before.rows} did.`,
            `上一次发布时，${before.rows} 行中有 ${before.showing} 行。`,
          ]
        : ['', ''];
    return findingOf(
      verdictOnRows(one, evidence),
      `${showing} of ${rows} rows in "${corpus}" ${what.en}.${was}`,
      `“${corpus}”的 ${rows} 行中，有 ${showing} 行${what.zh}。${wasZh}`,
      evidence.worse === 'down' ? RESTORE_ROWS : CLEAN_ROWS,
    );
  });

export function checkPromptText({
  symptom,
  worse,
  promptShows,
}: Question & { promptShows?: boolean }): TriageFinding[] {
  if (promptShows === undefined || (symptom === 'emoji' && !promptShows)) return [];
  if (symptom === 'emoji')
    return [
      findingOf('possible', "The prompt's own messages have emoji.", '提示词本身的内容带有表情。', {
        en: 'Take them out, or set a share of conversations that may use emoji.',
        zh: '请去掉这些表情，或设置可以使用表情的会话比例。',
      }),
    ];
  if (!promptShows)
    return [
      findingOf(
        'clear',
        "The prompt's own messages have none of this ratio's words.",
        '提示词本身没有这个比率统计的词语。',
      ),
    ];
  return [
    findingOf(
      worse === 'down' ? 'clear' : 'possible',
      "The prompt's own messages have words that this ratio counts.",
      '提示词本身含有这个比率统计的词语。',
      {
        en: 'Take them out. A model tends to repeat words that it is given, even those that it is told to avoid.',
        zh: '请去掉这些词语。模型容易照搬提示词里的词，即使提示词是在禁止它这样说。',
      },
    ),
  ];
}
