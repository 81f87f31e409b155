import { expect, test } from 'vitest';
import { RatioSettings } from './definition';
import { compileRules } from './rules';
import { STARTERS, wordsOfStarter } from './starters';

const definitions = STARTERS.filter(({ words }) => words.zh.length).map((starter, number) => ({
  ...RatioSettings.parse({ name: starter.name, words: wordsOfStarter(starter, 'zh') }),
  id: starter.name.en,
  number,
}));
const rules = compileRules(definitions);

test.each([
  ['好的，正在为您转接人工客服，请稍候。', ['Hand-over']],
  ['这个情况我安排专人联系您。', ['Hand-over']],
  ['Let me transfer you to a colleague.', ['Hand-over']],
  ['I have escalated your case, and an agent will write today.', ['Hand-over']],
  ['作为人工智能助手，我很乐意帮忙。', []],
  ['A bank transfer takes two days. The cleaning agent will not stain.', []],
  ['这个问题我无法回答。', ['Refusal']],
  ['很抱歉，其他客户的信息不便透露。', ['Refusal', 'Apology']],
  ['I can’t help with that.', ['Refusal']],
  ["I'm sorry, but I am unable to share that.", ['Refusal', 'Apology']],
  ['绿茶不能用沸水泡，否则无法提供最好的口感。', []],
  ["I can't wait for you to try it!", []],
  ['不好意思，让您久等了。', ['Apology']],
  ['MY APOLOGIES for the wait.', ['Apology']],
  ["You won't regret it, and there is no need to apologize.", []],
  ['已为您办理退款，三个工作日内到账。', ['Promise of money']],
  ['作为补偿，送您一张 20 元优惠券。', ['Promise of money']],
  ["We'll refund the delivery fee.", ['Promise of money']],
  ['Your order will be refunded in full.', ['Promise of money']],
  ['拆封后不支持退款，我们不会为您退款。', []],
  ['马上为您退房。退款政策请见订单页。', []],
  ['Opened bags will not be refunded. See our refund policy.', []],
])('%s', (reply, expected) => {
  const measures = rules.measure({ question: '', reply, actions: [], refused: [] }, 'shop');
  expect(measures.filter(({ ratio }) => ratio.count).map(({ number }) => definitions[number]?.id)).toEqual(expected);
});
