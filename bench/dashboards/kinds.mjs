import { importSource } from '../support/source.mjs';

const QUESTIONS = [
  '在吗',
  '这件外套什么时候发货',
  '我上周买的鞋子尺码不对，想换大一码，运费谁来承担',
  'My parcel has not moved for four days. Could you check where it is?',
];
const REPLY = '您好，您的包裹今天上午已从杭州仓发出，预计明天下午送达，请留意短信通知。';
const COMMENTS = ['我要转人工', '退款一直不到账', '答非所问', 'The tracking number is wrong', '优惠券用不了', null];
const once = (after, before = after) => ({ count: +after, total: 1, countBeforeGuards: +before });

/** Twelve made-up turns, each with what the product's own code counts for it. The later ones are the rarer. */
export async function kindsOfTurn() {
  const { countDrift, countGrade, countSignals, countTurn, emptyTally } =
    await importSource('lib/domain/metrics/tally.ts');
  return Array.from({ length: 12 }, (_, kind) => {
    const [question, latencyMs] = [QUESTIONS[kind % 4], Math.round(400 * 1.17 ** kind)];
    const reply = kind === 7 ? `${REPLY}😊` : REPLY;
    const messages = [
      { role: 'system', content: '你是店铺客服，请简洁、准确地回答。' },
      { role: 'user', content: question },
    ];
    const turn = {
      user: 'user',
      latencyMs,
      usage: { input: 300 + 40 * kind, output: 30 + 6 * kind },
      cost: 0.0004 + 0.00005 * kind,
      measures: {
        emoji: once(kind === 7, kind === 7 || kind === 8),
        repeat: once(kind === 10),
        contractFailure: once(kind === 11, kind >= 10),
        error: once(false),
        contextKeptOut: once(kind === 9),
        redraws: { count: 6, total: 1, countBeforeGuards: 30 },
        latency: { count: latencyMs, total: 1, countBeforeGuards: latencyMs },
      },
      trace: {
        question,
        reply,
        messages,
        origins: ['prompt', 'customer'],
        retrieved: [],
        verdicts: [],
        attempts: [{ model: 'main/chat', ms: latencyMs }],
      },
    };
    const drift = kind < 4 ? 0.2 + 0.13 * kind : null;
    const grade = kind >= 10 ? { unsupported: kind === 11, quality: kind === 11 ? 2 : 5, reason: '' } : null;
    const rating = { 9: 5, 11: 1 }[kind] ?? null;
    const tally = emptyTally();
    countTurn(tally, turn);
    if (drift) countDrift(tally, question, drift);
    if (grade) countGrade(tally, grade);
    if (rating) countSignals(tally, { rating, completed: rating > 2, escalated: rating <= 2 }, 1);
    return { kind, ...turn, drift, grade, rating, comments: rating === 1 ? COMMENTS : [null], tally };
  });
}
