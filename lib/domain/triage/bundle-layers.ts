import type { Wording } from '../wording';
import {
  type BundleChange,
  badness,
  readingOf,
  type Symptom,
  type SymptomInCorpus,
  type TriageEvidence,
} from './evidence';
import { findingOf, type TriageFinding } from './finding';
import { cameWithRelease, readingText } from './movement';

/** The caller and the provider decide these, whatever a bundle holds. */
const NOT_FROM_BUNDLES: Symptom[] = ['contextKeptOut', 'redraws'];

const RELEASE_IT = {
  en: 'Release what is saved, or finish its canary. Saving alone changes nothing.',
  zh: '请发布已保存的内容，或完成它的灰度。只保存不会生效。',
};
const CHECK_REPLICA = {
  en: "Read that replica's log, and restart it if it does not catch up.",
  zh: '请查看该实例的日志；如果一直跟不上，请重启它。',
};
const REFETCH = {
  en: 'Check for a replica that lags, or an app that keeps its own copy of the bundle.',
  zh: '请检查是否有实例滞后，或应用自己缓存了版本包。',
};
const CLEAN_ROWS = {
  en: 'Clean these rows and release them. Examples beat instructions.',
  zh: '请清理这些行并发布。示例对模型的影响大于指令。',
};
const READ_CHANGE = {
  en: 'Read the change, and roll back if it was not meant.',
  zh: '请查看改动；如果不是有意为之，请回滚。',
};

const shareOf = ({ showing, rows }: SymptomInCorpus) => showing / (rows || 1);

/** A few such rows explain a rare symptom, but not a common one. */
function explains(shown: SymptomInCorpus, { now, symptom }: TriageEvidence): boolean {
  const rate = badness(readingOf(now, symptom), symptom);
  return shown.showing > 0 && shareOf(shown) >= Math.min(0.2, rate / 2 || 0.2);
}

function unreleasedFindings(evidence: TriageEvidence): TriageFinding[] {
  return evidence.unreleased.map(({ kind, id, shown }) => {
    const served = evidence.corpora.find(({ corpus }) => kind === 'corpus' && corpus === id);
    if (served && shown && explains(served, evidence) && shareOf(shown) <= shareOf(served) / 2)
      return findingOf(
        'cause',
        `"${id}" was cleaned and saved, but is not live: ${served.showing} of the ${served.rows} rows served show this, and ${shown.showing} of the ${shown.rows} saved.`,
        `“${id}”已清理并保存，但还没有上线：线上的 ${served.rows} 行中有 ${served.showing} 行存在这种情况，已保存的 ${shown.rows} 行中有 ${shown.showing} 行。`,
        RELEASE_IT,
      );
    const mayMatter = kind === 'corpus' && !NOT_FROM_BUNDLES.includes(evidence.symptom);
    return findingOf(
      mayMatter ? 'possible' : 'clear',
      `"${id}" has saved changes that are not live.`,
      `“${id}”有已保存但未上线的修改。`,
      RELEASE_IT,
    );
  });
}

export function* checkServing(evidence: TriageEvidence): Iterable<TriageFinding> {
  const { replicas, staleTurns, release } = evidence;
  const lagging = replicas.filter(({ behind }) => behind);
  for (const { host, error } of lagging)
    yield findingOf(
      'cause',
      `The replica on ${host} does not serve the released bundle${error ? `: ${error}` : '.'}`,
      `${host} 上的实例提供的不是已发布的版本包${error ? `：${error}` : '。'}`,
      CHECK_REPLICA,
    );
  if (lagging.length === 0)
    yield findingOf(
      'clear',
      `${replicas.length} of ${replicas.length} running replicas report the released bundle.`,
      `运行中的 ${replicas.length} 个实例，提供的都是已发布的版本包。`,
    );
  if (staleTurns)
    yield findingOf(
      'cause',
      `${staleTurns} of the latest turns were answered by a release that had already ended.`,
      `最近有 ${staleTurns} 个轮次，是由已经结束的发布回复的。`,
      REFETCH,
    );
  if (release.replaced)
    yield findingOf(
      'clear',
      `This is about release #${release.number}, which is no longer served.`,
      `以下分析针对发布 #${release.number}，它现在已不在线上。`,
    );
  yield* unreleasedFindings(evidence);
}

/** What the release changed among these kinds of pin, and whether the symptom came with it. */
function changeFindings(evidence: TriageEvidence, kinds: BundleChange['kind'][]): TriageFinding[] {
  const { baseline, release, symptom, now } = evidence;
  const ids = baseline?.changes.filter(({ kind }) => kinds.includes(kind)).map(({ id }) => id) ?? [];
  if (!baseline || ids.length === 0) return [];
  const changed = {
    en: `Release #${release.number} changed "${ids.join('", "')}"`,
    zh: `发布 #${release.number} 修改了“${ids.join('”、“')}”`,
  };
  const came = NOT_FROM_BUNDLES.includes(symptom) ? 'no' : cameWithRelease(evidence);
  if (came === 'no')
    return [
      findingOf('clear', `${changed.en}, but this did not come with it.`, `${changed.zh}，但这个问题不是随它出现的。`),
    ];
  if (came === 'unknown')
    return [
      findingOf(
        'possible',
        `${changed.en}. There are too few turns to compare.`,
        `${changed.zh}，但轮次太少，无法对比。`,
        READ_CHANGE,
      ),
    ];
  const [before, after] = [baseline.before, now].map((figures) => readingText(readingOf(figures, symptom), symptom));
  // Rows that were read, and do not show it, leave the blame to whatever else changed.
  const isCleared = kinds.includes('corpus') && evidence.corpora.length;
  return [
    findingOf(
      isCleared ? 'possible' : 'cause',
      `${changed.en}, and the figure went from ${before} in #${baseline.number} to ${after}.`,
      `${changed.zh}，该指标从 #${baseline.number} 的 ${before} 变为 ${after}。`,
      READ_CHANGE,
    ),
  ];
}

const SHOWING: Partial<Record<Symptom, Wording>> = {
  emoji: { en: 'have emoji', zh: '带表情' },
  repeat: { en: 'give one and the same answer', zh: '的回答完全相同' },
  contractFailure: { en: 'break the output contract', zh: '不符合输出约定' },
};

export function checkExamples(evidence: TriageEvidence): TriageFinding[] {
  const what = SHOWING[evidence.symptom];
  const shown = evidence.corpora.map((one) =>
    findingOf(
      explains(one, evidence) ? 'cause' : 'clear',
      `${one.showing} of ${one.rows} rows in "${one.corpus}" ${what?.en}.`,
      `“${one.corpus}”的 ${one.rows} 行中，有 ${one.showing} 行${what?.zh}。`,
      CLEAN_ROWS,
    ),
  );
  const findings = [...shown, ...changeFindings(evidence, ['corpus'])];
  return findings.length
    ? findings
    : [findingOf('clear', 'No corpus changed, and none can show this.', '语料没有改动，也不会直接造成这种情况。')];
}

export function* checkPromptLayer(evidence: TriageEvidence): Iterable<TriageFinding> {
  const { baseline, release, symptom, promptHasEmoji } = evidence;
  const findings = changeFindings(evidence, ['prompt', 'plugin']);
  yield* findings;
  if (findings.length === 0)
    yield baseline
      ? findingOf(
          'clear',
          `The prompt is the same as in release #${baseline.number}.`,
          `提示词与发布 #${baseline.number} 相同。`,
        )
      : findingOf(
          'clear',
          `Release #${release.number} is its first here.`,
          `发布 #${release.number} 是它在此环境的首次发布。`,
        );
  if (symptom === 'emoji' && promptHasEmoji)
    yield findingOf('possible', "The prompt's own messages have emoji.", '提示词本身的内容带有表情。', {
      en: 'Take them out, or set a share of conversations that may use emoji.',
      zh: '请去掉这些表情，或设置可以使用表情的会话比例。',
    });
}
