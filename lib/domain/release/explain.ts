import type { Evidence } from '../statistics/evidence';
import { joinWordings, type Wording } from '../wording';
import type { ArmGap, Backstop } from './backstop';
import { type ArmCounts, addCells, asSeen } from './blocks';
import { type Canary, type Decision, type Findings, proofOf } from './decide';
import { MEASURE_NAMES, percentText } from './measure-names';
import { type Compared, isSampled, type Metric } from './metrics';
import { stepAt } from './plan';

type Seen = Evidence<Metric>;

const rate = (events: number, units: number) => percentText(units ? events / units : 0);

function counted({ metrics }: Seen): Wording {
  const [n1, n0] = (['n1', 'n0'] as const).map((arm) =>
    Math.max(0, ...metrics.map(({ evidence }) => evidence.total[arm])),
  );
  return { en: `${n1} canary and ${n0} live conversations`, zh: ` ${n1} 个灰度会话和 ${n0} 个线上会话` };
}

const CUSTOMERS = { en: 'customers', zh: '位客户', each: '位' };
const CONVERSATIONS = { en: 'conversations', zh: '个会话', each: '个' };

/** Both arms' figures, to begin and to end a sentence. `ones` follows live's number. */
function armsText(compared: Compared, counts: ArmCounts, unit: typeof CUSTOMERS, ones = '') {
  const [{ label }, { n1, n0, x1, x0 }] = [compared, asSeen(counts)];
  const [canary, live] = [rate(x1, n1), rate(x0, n0)];
  if (isSampled(compared))
    return {
      canary: {
        en: `${label.en}: ${canary} on average in ${n1} scored canary ${unit.en}`,
        zh: `${label.zh}：灰度有评分的 ${n1} ${unit.zh}平均为 ${canary}`,
      },
      live: { en: `${live} in ${n0}${ones}`, zh: `${n0} ${unit.each}平均为 ${live}` },
    };
  return {
    canary: {
      en: `${label.en}: ${x1} of ${n1} canary ${unit.en} (${canary})`,
      zh: `${label.zh}：灰度 ${n1} ${unit.zh}中有 ${x1} ${unit.each}（${canary}）`,
    },
    live: { en: `${x0} of ${n0}${ones} (${live})`, zh: `${n0} ${unit.each}中有 ${x0} ${unit.each}（${live}）` },
  };
}

function gapText({ event, against, ...counts }: ArmGap): Wording {
  const { canary, live } = armsText(event, counts, CUSTOMERS);
  const own = joinWordings([canary, event.mostly && { en: 'on most of their turns', zh: '多数轮次如此' }]);
  if (against === 'nothing' || !counts.n0)
    return {
      en: `${own.en}. Live has too few customers to compare with, so this is not a randomised comparison.`,
      zh: `${own.zh}。线上客户太少，无法对比，因此这不是随机对照的结果。`,
    };
  return against === 'live'
    ? { en: `${own.en}, against ${live.en} on live.`, zh: `${own.zh}，线上 ${live.zh}。` }
    : {
        en: `${own.en}, against ${live.en} when live last had customers. This is not a randomised comparison.`,
        zh: `${own.zh}，而此前线上 ${live.zh}。这不是随机对照的结果。`,
      };
}

/** The harm that was shown, and the id of what it was shown on. */
export function explainHarm(evidence: Seen, { breach, harm }: Findings): { id: string; explanation: Wording } {
  if (breach) {
    const { id, label, seen, limit } = breach;
    const explanation = {
      en: `${label.en}: ${seen} in the canary, beyond the prompt's limit of ${limit}, while live stayed within it.`,
      zh: `${label.zh}：灰度中为 ${seen}，超出了提示词设定的界限 ${limit}，而线上没有超出。`,
    };
    return { id, explanation };
  }
  if (harm) return { id: harm.event.id, explanation: gapText(harm) };
  const worst = evidence.harm.worst as Seen['metrics'][number];
  const { canary, live } = armsText(worst, addCells(worst.evidence.cells), CONVERSATIONS, ' live ones');
  const explanation = {
    en: `${canary.en}, against ${live.en}. That is too large a gap to be chance.`,
    zh: `${canary.zh}，线上 ${live.zh}。差距之大不是偶然。`,
  };
  return { id: worst.id, explanation };
}

/** Follows the harm that only a judge has seen. */
export const JUDGE_NOT_TRUSTED = {
  en: "A model judged this, and people's labels have not shown that it judges well. So Reins has not rolled back, and will neither raise the share nor promote: a person must decide.",
  zh: '这是模型的判断，而人工标注尚未证明它判断得准。因此 Reins 没有回滚，也不会提高比例或全量，需要人工决定。',
};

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
  const widen = canary.plan.steps[stepAt(canary.plan, canary.percent)]?.widen ?? 1;
  const weakest = evidence.safety(widen)[0]?.label ?? MEASURE_NAMES.error;
  const proof = Math.floor(proofOf(canary, evidence) * 100);
  const { en, zh } = counted(evidence);
  return {
    en: `No harm seen in ${en}, but this step has only ${proof}% of the evidence that it needs (least on “${weakest.en}”).`,
    zh: `在${zh}中未见异常，但这一步所需的证据才积累了 ${proof}%（最缺的是“${weakest.zh}”）。`,
  };
}

const join = (...parts: (Wording | false)[]) => joinWordings(parts);

/** What lies outside the blocks. */
type Beyond = { findings: Findings; uncounted: { count: number; atLeast: boolean } };

/** The one way to "no harm seen": past a doubt, and past the lack of a comparison. */
function finding(decision: Decision, canary: Canary, evidence: Seen, { doubt }: Backstop): Wording {
  if (doubt)
    return join(gapText(doubt), {
      en: 'That may be harm. It is not proven, but Reins will not promote the canary while it lasts.',
      zh: '这可能是灰度的问题。虽然尚未证实，但在此期间 Reins 不会自动全量。',
    });
  if (!evidence.isCompared)
    return {
      en: 'No data: no canary conversation has been compared with live ones yet.',
      zh: '暂无数据：还没有灰度会话与线上会话做过对比。',
    };
  if (decision.do === 'advance' || decision.do === 'promote') return passed(canary, evidence);
  if (decision.do !== 'continue' || decision.waitsFor === 'evidence') return unproven(canary, evidence);
  const { en, zh } = counted(evidence);
  return { en: `No harm seen in ${en}.`, zh: `在${zh}中未见异常。` };
}

/** A decision in a few sentences, with its numbers. */
export function explainDecision(
  decision: Decision,
  canary: Canary,
  evidence: Seen,
  { findings, uncounted }: Beyond,
): Wording {
  if (decision.do === 'rollback') return explainHarm(evidence, findings).explanation;
  if (decision.do === 'hold') {
    const seen = counted(evidence);
    return {
      en: `${seen.en} do not fit the shares that were set. Records may be getting lost, so the share is held until a person resumes it.`,
      zh: `${seen.zh.trim()}与设定的比例不符，可能有记录丢失。比例已冻结，等待人工处理。`,
    };
  }
  const waitsFor = decision.do === 'continue' && decision.waitsFor;
  const { count, atLeast } = uncounted;
  return join(
    decision.do === 'undecided' && { en: 'Time is up, and a person must choose.', zh: '已到期限，需要人工决定。' },
    finding(decision, canary, evidence, findings),
    count > 0 && {
      en: `Conversations waiting or not counted, and checked only for gross harm: ${atLeast ? 'at least ' : ''}${count}.`,
      zh: `${atLeast ? '至少' : ''}有 ${count} 个会话仍在等待或未计入对比，只检查了有无严重问题。`,
    },
    waitsFor === 'time' && { en: 'This step only needs its time to pass.', zh: '这一步只需等待时间结束。' },
    waitsFor === 'person' && { en: 'The share stays until a person changes it.', zh: '比例将保持不变，直到有人调整。' },
  );
}
