import type { Evidence } from '../statistics/evidence';
import type { Wording } from '../wording';
import { type Canary, type Decision, proofOf } from './decide';
import { MEASURE_NAMES, type MeasureName, percentText } from './measure-names';
import { stepAt } from './plan';
import type { MetricName } from './watch';

type Seen = Evidence<MetricName>;

const rate = (events: number, units: number) => percentText(units ? events / units : 0);

function counted({ metrics }: Seen): Wording {
  const [n1, n0] = (['n1', 'n0'] as const).map((arm) =>
    Math.max(0, ...metrics.map(({ evidence }) => evidence.total[arm])),
  );
  return { en: `${n1} canary and ${n0} live conversations`, zh: ` ${n1} 个灰度会话和 ${n0} 个线上会话` };
}

function harm(evidence: Seen): Wording {
  const { breach, harm } = evidence;
  if (breach) {
    const { en, zh } = MEASURE_NAMES[breach.ratio as MeasureName];
    const [seen, limit] = [percentText(breach.rate), percentText(breach.limit)];
    return {
      en: `${en}: ${seen} in the canary, beyond the prompt's limit of ${limit}, while live stayed within it.`,
      zh: `${zh}：灰度中为 ${seen}，超出了提示词设定的界限 ${limit}，而线上没有超出。`,
    };
  }
  const { name, evidence: worst } = harm.worst as Seen['metrics'][number];
  const { n1, n0, x1, x0 } = worst.total;
  return {
    en: `${MEASURE_NAMES[name].en}: ${x1} of ${n1} canary conversations (${rate(x1, n1)}), against ${x0} of ${n0} live ones (${rate(x0, n0)}). That is too large a gap to be chance.`,
    zh: `${MEASURE_NAMES[name].zh}：灰度 ${n1} 个会话中有 ${x1} 个（${rate(x1, n1)}），线上 ${n0} 个中有 ${x0} 个（${rate(x0, n0)}）。差距之大不是偶然。`,
  };
}

function passed(canary: Canary, evidence: Seen): Wording {
  const { en, zh } = counted(evidence);
  const step = canary.plan.steps[stepAt(canary.plan, canary.percent)];
  if (!step?.need) {
    return {
      en: `No harm seen in ${en}. That is not proof that there is none.`,
      zh: `在${zh}中未见异常，但这并不能证明没有问题。`,
    };
  }
  return step.widen === 1
    ? {
        en: `${en} show that the canary is no worse than live, within the margins.`,
        zh: `${zh.trim()}表明：在容许范围内，灰度不比线上差。`,
      }
    : {
        en: `${en} show that the canary is within ${step.widen} times the margins of live.`,
        zh: `${zh.trim()}表明：灰度与线上的差距不超过容许范围的 ${step.widen} 倍。`,
      };
}

function unproven(canary: Canary, evidence: Seen): Wording {
  if (evidence.metrics.every(({ evidence: { total } }) => !total.n1 && !total.n0))
    return { en: 'No conversation has been counted yet.', zh: '还没有会话计入统计。' };
  const widen = canary.plan.steps[stepAt(canary.plan, canary.percent)]?.widen ?? 1;
  const weakest = MEASURE_NAMES[evidence.safety(widen)[0]?.name ?? 'error'];
  const proof = Math.floor(proofOf(canary, evidence) * 100);
  const { en, zh } = counted(evidence);
  return {
    en: `No harm seen in ${en}, but this step has only ${proof}% of the evidence that it needs (least on “${weakest.en}”).`,
    zh: `在${zh}中未见异常，但这一步所需的证据才积累了 ${proof}%（最缺的是“${weakest.zh}”）。`,
  };
}

const join = (first: Wording, second: Wording): Wording => ({
  en: `${first.en} ${second.en}`,
  zh: first.zh + second.zh,
});

/** A decision in a sentence or two, with its numbers. */
export function explain(decision: Decision, canary: Canary, evidence: Seen): Wording {
  const seen = counted(evidence);
  switch (decision.do) {
    case 'rollback':
      return harm(evidence);
    case 'hold':
      return {
        en: `${seen.en} do not fit the shares that were set. Records may be getting lost, so the share is held until a person resumes it.`,
        zh: `${seen.zh.trim()}与设定的比例不符，可能有记录丢失。比例已冻结，等待人工处理。`,
      };
    case 'advance':
    case 'promote':
      return passed(canary, evidence);
    case 'undecided':
      return join(
        { en: 'Time is up, and a person must choose.', zh: '已到期限，需要人工决定。' },
        unproven(canary, evidence),
      );
    case 'continue':
      if (decision.waitsFor === 'evidence') return unproven(canary, evidence);
      return join(
        { en: `No harm seen in ${seen.en}.`, zh: `在${seen.zh}中未见异常。` },
        decision.waitsFor === 'time'
          ? { en: 'This step only needs its time to pass.', zh: '这一步只需等待时间结束。' }
          : { en: 'The share stays until a person changes it.', zh: '比例将保持不变，直到有人调整。' },
      );
  }
}
