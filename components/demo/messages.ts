import { defineMessages } from '../i18n';

export const demoMessages = defineMessages({
  demo: { en: 'Demo', zh: '演示' },
  guide: { en: 'Demo guide', zh: '演示向导' },
  honest: {
    en: 'Simulated customers, answered by the practice model. Every number is measured.',
    zh: '客户是模拟的，回答来自练习模型，所有数字均为实测。',
  },
  story: { en: 'Story', zh: '故事' },
  shop: { en: 'Shop', zh: '店铺' },
  actingAs: (role: string) => ({ en: `Role: ${role}`, zh: `角色：${role}` }),
  hide: { en: 'Hide the guide', zh: '收起向导' },
  show: { en: 'Show the guide', zh: '展开向导' },
  welcome: { en: 'Welcome to the Reins demo', zh: '欢迎体验 Reins' },
  welcomeHint: {
    en: "A shop's bot keeps using emoji, though its prompt forbids them. Find out why, and fix it safely. It takes five minutes.",
    zh: '一家店的客服机器人总爱发表情，提示词里明明禁止了。花五分钟找出原因，再稳妥地改好它。',
  },
  begin: { en: 'Start the tour', zh: '开始体验' },
  orAs: { en: 'Or look around as', zh: '或者换个角色看看' },
  withPassword: { en: 'Sign in with a password', zh: '用密码登录' },

  seeHint: (share: string) => ({
    en: `The prompt says "Do not use emoji", yet ${share} of replies have them. No error or latency alert would fire.`,
    zh: `提示词写着“不要使用表情符号”，可还是有 ${share} 的回复带表情。错误率和延迟告警都发现不了它。`,
  }),
  cleanHint: (dirty: number, all: number) => ({
    en: `${dirty} of the ${all} examples have emoji, and a model follows examples more than instructions. Remove them and save.`,
    zh: `${all} 条示例里有 ${dirty} 条带表情，而模型更听示例的。把表情去掉并保存。`,
  }),
  releaseHint: {
    en: 'The examples are clean, but saving is not releasing: customers still get the old ones.',
    zh: '示例已经干净了，但保存不等于发布，客户用的还是旧示例。',
  },
  signHint: (next: string) => ({
    en: `Nobody releases their own change alone: after the sandbox, two people sign. Next: ${next}.`,
    zh: `谁都不能独自发布自己的改动：沙盒测试之后需要两个人签字。下一步：${next}。`,
  }),
  canaryHint: (percent: number, turns: number) => ({
    en: `${percent}% of customers now get the clean examples. Their replies so far: ${turns}.`,
    zh: `现在有 ${percent}% 的客户用上了干净的示例，已收到 ${turns} 条回复。`,
  }),
  rollBackHint: (before: string, after: string) => ({
    en: `Replies with emoji: ${before} on the old examples, ${after} on the clean ones. Now try the way back, which needs no signature.`,
    zh: `带表情的回复：旧示例 ${before}，新示例 ${after}。再试试回滚，它不需要任何签字。`,
  }),
  finished: { en: 'That is the whole loop', zh: '整个流程走完了' },
  finishedHint: {
    en: 'Everyone is back on the old examples, so the ratio climbs again. Each step is in the audit log.',
    zh: '所有客户都回到了旧示例，表情比率会重新升高。每一步都记在审计日志里。',
  },
  nextTour: { en: 'Next story', zh: '下一个故事' },

  testHint: {
    en: 'A colleague has brought in new sales scripts. They have no emoji, and pass the quality gate. Run the sandbox.',
    zh: '同事导入了一批新的导购话术，没有表情，也过了质量检查。先跑一遍沙盒测试。',
  },
  noticeHint: {
    en: 'No built-in ratio has moved, but "What changed" has found a new line in the replies. Make it a ratio before you sign.',
    zh: '内置的比率都没有变，但“回复有何变化”发现回复里多了一句话。签字之前，先把它设为比率。',
  },
  slipHint: (next: string) => ({
    en: `You would turn this release down. Suppose that a busy team signs it all the same. Next: ${next}.`,
    zh: `换作是你，就会退回这次发布。假设大家太忙，还是签了字。下一步：${next}。`,
  }),
  watchHint: (percent: number) => ({
    en: `${percent}% of customers now get the new scripts, and the canary watches your ratio. Give it a minute or two.`,
    zh: `现在有 ${percent}% 的客户用上了新话术，灰度正盯着你设的比率。等一两分钟。`,
  }),
  caught: { en: 'It rolled back by itself', zh: '它自己回滚了' },
  unwatched: { en: 'Nothing watches the new line', zh: '没有比率在盯这句话' },
  unwatchedHint: {
    en: 'A canary watches the ratios that there were when it started. Roll this release back, and try again.',
    zh: '灰度只盯它开始时已有的比率。请回滚这次发布，再试一次。',
  },
  again: { en: 'Try again', zh: '再试一次' },
  againHint: {
    en: 'The new scripts are still saved. Open another release of them.',
    zh: '新话术还保存着，用它再发起一次发布。',
  },
  toChart: { en: 'See the chart', zh: '查看图表' },
  toExamples: { en: 'Find the cause', zh: '查找原因' },
  toFinding: { en: 'Show me', zh: '去看看' },
  toRelease: { en: 'Open the release', zh: '打开发布' },
  toAudit: { en: 'Read the audit log', zh: '查看审计日志' },
  switchTo: (name: string, role: string) => ({ en: `Continue as ${name} (${role})`, zh: `切换为 ${name}（${role}）` }),
});

export const TOURS = {
  emoji: { en: 'Too many emoji', zh: '表情太多' },
  changes: { en: 'A change that nobody was measuring', zh: '没人在盯的变化' },
};

export const CHANGES_STAGES = {
  test: { en: "Test a colleague's release", zh: '测一测同事的发布' },
  notice: { en: 'Read what changed', zh: '看看有何变化' },
  sign: { en: 'Let it slip through', zh: '假装没看见，放它过去' },
  canary: { en: 'Watch the canary', zh: '看着灰度' },
};

export const EMOJI_STAGES = {
  see: { en: 'See the emoji ratio', zh: '看看表情比率' },
  clean: { en: 'Clean the examples', zh: '清理示例' },
  release: { en: 'Open a release', zh: '发起发布' },
  sign: { en: 'Test and sign', zh: '测试并签字' },
  canary: { en: 'Watch the ratio fall', zh: '看着比率降下来' },
  rollBack: { en: 'Roll back', zh: '回滚' },
};
