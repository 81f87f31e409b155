import { FEWEST_LABELS, LEAST_AGREEMENT } from '@/lib/domain/judge/agreement';
import { defineMessages, plural } from '../i18n';

const LEAST = `${LEAST_AGREEMENT * 100}%`;

export const judgeMessages = defineMessages({
  judge: { en: 'Model judge', zh: '评审模型' },
  yes: { en: 'Yes', zh: '符合' },
  no: { en: 'No', zh: '不符合' },
  judgeSays: (met: boolean) => ({ en: `Judge: ${met ? 'yes' : 'no'}`, zh: `模型：${met ? '符合' : '不符合'}` }),
  noVerdict: { en: 'No verdict', zh: '没有结论' },
  notJudged: { en: 'Not in the sample', zh: '未抽检' },
  label: { en: 'Label', zh: '人工标注' },
  bot: { en: 'The reply to judge', zh: '要判断的回复' },
  earlier: (count: number) => ({ en: plural(count, 'earlier message'), zh: `之前的 ${count} 条消息` }),
  openTurn: { en: 'Open the turn', zh: '查看这轮对话' },

  tryIt: { en: 'Try it on recent turns', zh: '用最近的对话试一试' },
  tryAgain: { en: 'Try this wording', zh: '用新的描述再试' },
  tryHint: { en: 'A model reads up to 8 turns. Nothing is saved.', zh: '模型会读最多 8 轮对话，不会保存任何内容。' },
  trying: { en: 'The model is reading…', zh: '模型正在判断…' },
  tried: (met: number, total: number, models: string) => ({
    en: `True of ${met} of ${plural(total, 'turn')}, says ${models}`,
    zh: `模型（${models}）判断了 ${total} 轮，其中 ${met} 轮符合`,
  }),
  outdated: { en: 'These verdicts are for what you tried before.', zh: '以下是修改之前的结果。' },
  nothingToTry: {
    en: 'There are no turns to try it on yet. You can save it, and new turns will be judged.',
    zh: '还没有可供试用的对话。可以先保存，之后的对话会自动判断。',
  },

  used: (used: string, most: string) => ({
    en: `${used} of ${most} calls today`,
    zh: `今日已调用 ${used} 次，上限 ${most} 次`,
  }),
  changeBudget: { en: 'Change the budget', zh: '修改上限' },
  perDay: { en: 'Most calls in a day', zh: '每天最多调用多少次' },
  perDayHint: {
    en: 'For the whole project. Your provider charges for each. 0 turns the judge off.',
    zh: '整个项目共用，每次调用由模型服务计费。填 0 即关闭。',
  },
  ratiosOnly: { en: 'Use it only for judged ratios', zh: '仅用于由模型判断的比率' },
  ratiosOnlyHint: {
    en: 'Otherwise it also grades replies for quality and unsupported claims.',
    zh: '不勾选时，还会抽检回复的质量和无依据的说法。',
  },
  seen: (verdicts: string, turns: string, share: string, since: string) => ({
    en: `It has judged ${verdicts} of ${turns} turns since ${since} (${share}), drawn at random.`,
    zh: `自 ${since} 起共 ${turns} 轮对话，随机抽检了 ${verdicts} 轮（${share}）。`,
  }),
  seenNone: { en: 'It has judged no turns yet.', zh: '还没有判断过任何对话。' },
  backlog: (done: number, total: number) => ({
    en: total ? `Judging past turns: ${done} of ${total}` : 'Drawing past turns…',
    zh: total ? `正在判断过去的对话：${done} / ${total}` : '正在抽取过去的对话…',
  }),
  off: { en: 'Nothing is judged, because the budget is 0.', zh: '每日上限为 0，因此不会判断任何对话。' },
  spent: (at: string) => ({
    en: `Today's budget is used up. Judging goes on at ${at}.`,
    zh: `今日的调用次数已用完，将在 ${at} 恢复。`,
  }),
  no_model: {
    en: 'Nothing is judged: the practice model answers these turns, and it cannot judge. Release the prompt with a real model.',
    zh: '这些对话由练习模型回答，而练习模型不能评审。请为提示词换用真实的模型并发布。',
  },
  no_turns: { en: 'Judging begins with the next turn.', zh: '有新的对话后就会开始判断。' },
  failing: (model: string) => ({ en: `${model} is giving no verdicts`, zh: `${model} 没有给出结论` }),
  someFail: (failed: number, tries: number) => ({
    en: `${failed} of the last ${tries} calls gave no verdict. Those turns are not counted.`,
    zh: `最近 ${tries} 次调用中有 ${failed} 次没有结论，这些对话不计入比率。`,
  }),
  unreadable: {
    en: "Its answers cannot be read. An engineer can name a stronger judge in the prompt's output contract.",
    zh: '无法解析它的回答。可以请工程师在提示词的输出约定里指定更强的评审模型。',
  },
  callsFail: { en: 'Calls to it fail.', zh: '调用失败。' },

  agreement: { en: 'Do people agree with the judge?', zh: '模型判断得准吗？' },
  good: { en: 'Trusted', zh: '可信' },
  poor: { en: 'Often wrong', zh: '常常判错' },
  unmeasured: { en: 'Not yet trusted', zh: '尚待核对' },
  goodHint: { en: 'This ratio can roll a release back.', zh: '这个比率可以触发自动回滚。' },
  onlyCharted: {
    en: 'This ratio is only charted. Labels show how far to believe it.',
    zh: '这个比率只看图表。标注可以告诉你它有多可信。',
  },
  poorHint: {
    en: 'This ratio only alerts. Read where they differ, and reword the sentence: your labels are kept.',
    zh: '这个比率只会告警，不会触发回滚。请查看有分歧的对话，再修改描述，已有的标注会保留。',
  },
  unmeasuredHint: (missing: number) => ({
    en: `Until it is trusted, this ratio only alerts. That takes at least ${plural(missing, 'more label')}.`,
    zh: `核对通过之前，这个比率只会告警，不会触发回滚。至少还需标注 ${missing} 轮。`,
  }),
  flagged: { en: 'When it says yes', zh: '模型说“符合”时' },
  unflagged: { en: 'When it says no', zh: '模型说“不符合”时' },
  agreed: (agreed: number, labels: number) => ({
    en: labels ? `People agree on ${agreed} of ${labels}` : 'No labels yet',
    zh: labels ? `${labels} 轮中人工同意 ${agreed} 轮` : '还没有标注',
  }),
  rule: {
    en: `It is trusted once both bars lie wholly right of the ${LEAST} line, with ${FEWEST_LABELS} labels or more each. A bar is a 95% interval.`,
    zh: `两种情况各有至少 ${FEWEST_LABELS} 条标注，且色条都完全位于 ${LEAST} 虚线右侧，即为可信。色条是可能范围（95% 的把握）。`,
  },
  fewFlagged: (count: number) => ({
    en: `The judge has said yes to only ${plural(count, 'turn')} so far. It cannot be trusted until people have checked ${FEWEST_LABELS} of those.`,
    zh: `模型至今只判出 ${count} 轮“符合”。要等人工核对过 ${FEWEST_LABELS} 轮这样的对话，才能确认它可信。`,
  }),
  judgedBy: (model: string) => ({ en: `Judged by ${model}`, zh: `所用模型：${model}` }),
  startLabelling: { en: 'Label turns', zh: '开始标注' },

  rates: { en: 'The rate, corrected by people', zh: '经人工校正的比率' },
  ratesHint: {
    en: 'Each row is corrected by its own labels. More labels narrow its bar.',
    zh: '每一行都用它自己的标注来校正。标注越多，色条越窄。',
  },
  allTurns: { en: 'All turns', zh: '全部对话' },
  judgesRate: { en: 'The judge alone', zh: '模型的判断' },
  corrected: { en: 'Corrected, with its 95% interval', zh: '校正后，色条是可能范围' },
  basis: (verdicts: number, labels: number) => ({
    en: `${plural(verdicts, 'verdict')}, ${plural(labels, 'label')}`,
    zh: `抽检 ${verdicts} 轮，标注 ${labels} 轮`,
  }),
  judgeAlone: (rate: string) => ({ en: `Judge: ${rate}`, zh: `模型：${rate}` }),
  uncorrected: { en: 'No labels', zh: '未标注' },
  earlierRelease: { en: 'Earlier', zh: '已下线' },

  disagreements: { en: 'Where they differ', zh: '有分歧的对话' },
  disagreementsHint: {
    en: 'If the judge was right, change the label. If it misread the sentence, reword that.',
    zh: '如果模型是对的，请修改标注；如果它理解错了，请修改描述。',
  },
  carried: { en: 'Labelled for an earlier wording', zh: '按旧的描述标注' },
  pickedHint: {
    en: "A label given here measures the judge's agreement, and stays out of the corrected rate.",
    zh: '在这里标注只用于衡量模型判断得准不准，不参与比率的校正。',
  },

  labelling: { en: 'Label turns', zh: '人工标注' },
  isItTrue: { en: 'Is this true of the reply?', zh: '这条回复符合下面的描述吗？' },
  queueHint: {
    en: "Turns are drawn at random, and the judge's verdict is hidden.",
    zh: '对话是随机抽取的，模型的结论不会显示。',
  },
  skip: { en: 'Skip', zh: '跳过' },
  undo: { en: 'Undo', zh: '撤销' },
  previous: (answer: string) => ({ en: `Last: ${answer}`, zh: `上一条：${answer}` }),
  skipped: { en: 'Skipped', zh: '已跳过' },
  labelled: (count: number) => ({ en: `You have labelled ${count}`, zh: `本次已标注 ${count} 轮` }),
  toGo: (missing: number) => ({
    en: `At least ${missing} more to check the judge`,
    zh: `至少还需标注 ${missing} 轮`,
  }),
  enough: { en: 'That is enough: the judge is trusted', zh: '标注已足够：模型可信' },
  enoughPoor: { en: 'The judge is often wrong', zh: '模型常常判错' },
  seeResults: { en: 'See the results', zh: '查看结果' },
  queueEmpty: { en: 'No more turns to label', zh: '暂时没有需要标注的对话' },
  queueEmptyHint: {
    en: 'More appear here as the judge reads new turns.',
    zh: '模型判断了新的对话后，会自动出现在这里。',
  },
  reworded: { en: 'Somebody has reworded the sentence. Read it again.', zh: '有人修改了描述，请重新阅读。' },

  makeCase: { en: 'Make it a case', zh: '存为测试用例' },
  isCase: { en: 'It is a case', zh: '已存为用例' },
  caseAdded: (corpus: string) => ({ en: `Added to "${corpus}"`, zh: `已加入“${corpus}”` }),
  caseHint: {
    en: 'Personal data is masked. The sandbox asks it from the next release on.',
    zh: '个人信息已打码。从下次发布起，沙盒测试会用到它。',
  },
  rubric: (holds: boolean, sentence: string) => ({
    en: `This must ${holds ? '' : 'not '}be true of the reply: ${sentence}`,
    zh: `回复${holds ? '必须' : '不得'}符合以下描述：${sentence}`,
  }),
  adoptFirst: {
    en: "Cases belong to a saved prompt. Adopt your app's prompt first.",
    zh: '测试用例属于已保存的提示词。请先接管应用自带的提示词。',
  },
});
