import { type BundleChange, type Question, readingOf, type TriageEvidence } from './evidence';
import { findingOf, type TriageFinding } from './finding';
import { cameWithRelease, readingText } from './movement';
import { areWorseRows, checkPromptText, checkRows, verdictOnRows } from './shown';

/** The caller and the provider decide these, whatever a bundle holds. */
const isOutsideBundles = ({ symptom, source }: Question) =>
  symptom === 'contextKeptOut' || symptom === 'redraws' || source === 'caller';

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
const READ_CHANGE = {
  en: 'Read the change, and roll back if it was not meant.',
  zh: '请查看改动；如果不是有意为之，请回滚。',
};

function unreleasedFindings(evidence: TriageEvidence): TriageFinding[] {
  return evidence.unreleased.map(({ kind, id, shown }) => {
    const served = evidence.corpora.find(({ corpus }) => kind === 'corpus' && corpus === id);
    if (served && shown && verdictOnRows(served, evidence) === 'cause' && areWorseRows(served, shown, evidence))
      return findingOf(
        'cause',
        `"${id}" was cleaned and saved, but is not live: ${served.showing} of the ${served.rows} rows served show this, and ${shown.showing} of the ${shown.rows} saved.`,
        `“${id}”已清理并保存，但还没有上线：线上的 ${served.rows} 行中有 ${served.showing} 行存在这种情况，已保存的 ${shown.rows} 行中有 ${shown.showing} 行。`,
        RELEASE_IT,
      );
    const mayMatter = kind === 'corpus' && !isOutsideBundles(evidence);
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
  const came = isOutsideBundles(evidence) ? 'no' : cameWithRelease(evidence);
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

export function checkExamples(evidence: TriageEvidence): TriageFinding[] {
  const findings = [...checkRows(evidence), ...changeFindings(evidence, ['corpus'])];
  return findings.length
    ? findings
    : [findingOf('clear', 'No corpus changed, and none can show this.', '语料没有改动，也不会直接造成这种情况。')];
}

export function* checkPromptLayer(evidence: TriageEvidence): Iterable<TriageFinding> {
  const { baseline, release } = evidence;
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
  yield* checkPromptText(evidence);
}
