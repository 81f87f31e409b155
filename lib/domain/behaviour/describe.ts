import { figure, joinWordings, type Wording } from '../wording';
import type { ChangedFigure, Finding, FormatName } from './finding';

type Counts = Pick<Finding, 'live' | 'candidate' | 'liveTotal' | 'candidateTotal'>;

/** What the replies do. In Chinese it follows "有 23 条". */
const FORMAT_WORDS: Record<FormatName, Wording> = {
  list: { en: 'use a list', zh: '用了列表' },
  bold: { en: 'use bold text', zh: '用了加粗' },
  heading: { en: 'use headings', zh: '用了标题' },
  table: { en: 'use a table', zh: '用了表格' },
  code: { en: 'use a code block', zh: '用了代码块' },
  link: { en: 'contain a link', zh: '带有链接' },
  closing_question: { en: 'end with a question', zh: '以提问结尾' },
  emoji: { en: 'contain emoji', zh: '带有表情符号' },
  json: { en: 'come as JSON', zh: '是 JSON 格式' },
  chinese: { en: 'contain Chinese', zh: '含有中文' },
  empty: { en: 'come back empty', zh: '是空的' },
};

function phraseWords(text: string, place?: 'opening' | 'closing'): Wording {
  if (place === 'opening') return { en: `open with “${text}”`, zh: `以“${text}”开头` };
  if (place === 'closing') return { en: `end with “${text}”`, zh: `以“${text}”结尾` };
  return { en: `say “${text}”`, zh: `出现了“${text}”` };
}

function describeShare({ live, candidate, liveTotal, candidateTotal }: Counts, does: Wording): Wording {
  const [before, beforeTotal, now, total] = [live, liveTotal, candidate, candidateTotal].map(figure);
  const percent = (count: number, of: number) => `${Number(((100 * count) / of).toPrecision(2))}%`;
  // Counts out of different totals cannot be compared at a glance.
  const even = liveTotal === candidateTotal;
  const [was, is] = [percent(live, liveTotal), percent(candidate, candidateTotal)];
  const earlier = even
    ? { en: `${before} did`, zh: `之前有 ${before} 条` }
    : { en: `${before} of ${beforeTotal} (${was}) did`, zh: `之前 ${beforeTotal} 条中有 ${before} 条（${was}）` };
  if (!candidate) {
    return {
      en: `None of ${total} replies now ${does.en}; ${earlier.en}.`,
      zh: `现在 ${total} 条回复中没有一条${does.zh.replace(/^出现了/, '出现')}，${earlier.zh}。`,
    };
  }
  const fell = candidate * liveTotal < live * candidateTotal;
  return {
    en: `${fell ? 'Only ' : ''}${now} of ${total} replies${even ? '' : ` (${is})`} now ${candidate === 1 ? does.en.replace(' ', 's ') : does.en}; ${live ? earlier.en : 'none did'}.`,
    zh: `现在 ${total} 条回复中${fell ? '只' : ''}有 ${now} 条${even ? '' : `（${is}）`}${does.zh}，${live ? earlier.zh : '之前一条也没有'}。`,
  };
}

function describeLength({ live, candidate }: Counts): Wording {
  const [from, to] = [figure(live), figure(candidate)];
  const times = candidate / Math.max(1, live);
  const percent = Math.round(100 * Math.abs(times - 1));
  const multiple = figure(Number(times.toPrecision(2)));
  const change =
    times >= 2
      ? { en: `${multiple} times as long`, zh: `长度是之前的 ${multiple} 倍` }
      : times > 1
        ? { en: `${percent}% longer`, zh: `变长了 ${percent}%` }
        : { en: `${percent}% shorter`, zh: `变短了 ${percent}%` };
  return {
    en: `Replies are ${change.en}: typically ${to} characters, where they were ${from}.`,
    zh: `回复${change.zh}：一般为 ${to} 个字符，之前是 ${from} 个。`,
  };
}

/** One changed figure, and whether the release's edits explain it, where that is known. */
export function describeFigure({ from, to, subject, explained }: ChangedFigure): Wording {
  const change = {
    en: `${subject ? `“${subject}”` : 'A figure'} went from ${from} to ${to}`,
    zh: `${subject ? `“${subject}”` : '有一个数字'}从 ${from} 变成了 ${to}`,
  };
  if (explained === undefined) return { en: `${change.en}.`, zh: `${change.zh}。` };
  return explained
    ? { en: `${change.en}, which this release's edits explain.`, zh: `${change.zh}，本次发布的修改可以解释这一变化。` }
    : {
        en: `${change.en}, which this release's edits do not explain.`,
        zh: `${change.zh}，本次发布的修改无法解释这一变化。`,
      };
}

function describeFigures(figures: ChangedFigure[], omitted = 0): Wording {
  const others = figures.length + omitted - 1;
  return joinWordings([
    figures[0] && describeFigure(figures[0]),
    others > 0 && {
      en: `${figure(others)} more ${others === 1 ? 'figure' : 'figures'} changed.`,
      zh: `另有 ${figure(others)} 处数字也变了。`,
    },
  ]);
}

/** For changed figures it tells the first, and counts the rest: `describeFigure` tells each. */
export function describeFinding(finding: Finding): Wording {
  switch (finding.kind) {
    case 'phrase':
      return describeShare(finding, phraseWords(finding.text, finding.place));
    case 'format':
      return describeShare(finding, FORMAT_WORDS[finding.format]);
    case 'length':
      return describeLength(finding);
    case 'figure':
      return describeFigures(finding.figures, finding.omitted);
  }
}

/** The finding in a few words that no language changes, for programs. */
export function textOfFinding(finding: Finding): string {
  switch (finding.kind) {
    case 'phrase':
      return finding.text;
    case 'format':
      return finding.format;
    case 'length':
      return finding.candidate > finding.live ? 'longer' : 'shorter';
    case 'figure':
      return finding.figures.map(({ subject, from, to }) => `${subject} ${from} → ${to}`.trim()).join('; ');
  }
}
