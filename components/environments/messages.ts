import { defineMessages } from '../i18n';

export const environmentMessages = defineMessages({
  title: { en: 'Environments', zh: '环境' },
  intro: {
    en: 'What a release must pass before it reaches each environment.',
    zh: '发布进入每个环境之前必须通过哪些关卡。',
  },
  voids: { en: 'Saving voids the signatures of releases still in review.', zh: '保存后，评审中的发布需要重新签字。' },
  discard: { en: 'Discard', zh: '放弃修改' },
  quality: { en: 'Stop a release that fails the quality gate', zh: '质量检查不通过就不能发布' },
  qualityHint: { en: 'Otherwise its findings are only warnings.', zh: '关闭后，检查结果只作提醒。' },
  sandbox: { en: 'Require a sandbox run', zh: '必须进行沙盒测试' },
  sandboxHint: {
    en: 'The new and the live version answer the same questions first.',
    zh: '先让新版本和线上版本回答同样的问题。',
  },
  committee: { en: 'The committee admits each new prompt', zh: '新提示词须经治理委员会准入' },
  committeeHint: { en: 'It applies once the project has committee members.', zh: '项目中有治理委员时才生效。' },
  signatures: { en: 'Require signatures', zh: '必须签字' },
  signaturesHint: {
    en: 'Each from a different person, and at least one from someone who changed nothing.',
    zh: '每个签字来自不同的人，且至少一位没有参与修改。',
  },
  justMe: { en: 'Just me', zh: '单人模式' },
  justMeHint: {
    en: 'For a team of one: no signatures, and a release may skip the canary. Every release says so.',
    zh: '适合只有一个人的团队：无需签字，也可以跳过灰度。每次发布都会注明。',
  },
  canary: { en: 'Try it on a few customers first', zh: '先在少量客户中灰度' },
  canaryHint: {
    en: 'Reins raises the share while it is safe, and rolls back on harm.',
    zh: '安全时 Reins 自动提高比例，发现问题则自动回滚。',
  },
  steps: { en: 'Steps, in percent', zh: '各步比例（%）' },
  every: { en: 'Least time at a step', zh: '每步至少停留' },
  look: { en: 'Check every', zh: '检查间隔' },
  window: { en: 'Follow a conversation for', zh: '每个会话观察' },
  idle: { en: 'A conversation ends after this many idle hours', zh: '会话闲置多少小时后结束' },
  newEnvironment: { en: 'New environment', zh: '新建环境' },
  like: { en: 'Start with the release rules of', zh: '沿用哪个环境的发布规则' },
  removeEnvironmentHint: {
    en: 'Its keys stop working at once, and its business context is deleted.',
    zh: '它的密钥会立即失效，其中的业务信息也会删除。',
  },
  propose: { en: 'Put it to the committee', zh: '提交委员会表决' },
  editToPropose: {
    en: 'Change any rule below, and you can put the change to the committee.',
    zh: '修改下面的任何规则后，即可提交委员会表决。',
  },
});
