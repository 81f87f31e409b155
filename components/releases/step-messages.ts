import { defineMessages } from '../i18n';

/** The next step, and the dialogs that take it. */
export const stepMessages = defineMessages({
  next: { en: 'Next step', zh: '下一步' },
  who: (names: string) => ({ en: `${names} can do this.`, zh: `可由 ${names} 操作。` }),
  others: (count: number) => ({ en: `${count} others`, zh: `另外 ${count} 人` }),
  youChanged: {
    en: 'You made a change here, so someone who made none must also sign.',
    zh: '你参与了本次修改，因此需要一位没有参与修改的同事签字。',
  },
  blockers: { en: 'Before it can start', zh: '开始之前还需要' },
  copyLink: { en: 'Copy the link for them', zh: '复制链接发给同事' },
  linkCopied: { en: 'Link copied', zh: '链接已复制' },
  edit: (id: string) => ({ en: `Edit ${id}`, zh: `修改 ${id}` }),
  releaseSaved: { en: 'Release what is saved now', zh: '发布最新保存的内容' },
  runSandbox: { en: 'Run the sandbox', zh: '开始沙盒测试' },
  resumeSandbox: { en: 'Resume the sandbox', zh: '继续沙盒测试' },
  progress: (done: number, total: number) => ({
    en: `${done} of ${total} questions`,
    zh: `已完成 ${done} / ${total} 个问题`,
  }),
  addMembers: { en: 'Add members', zh: '添加成员' },
  lacksPeople: {
    en: 'This project has too few people with the roles to sign it. At least one signer must have changed nothing.',
    zh: '项目中能签字的人不够，而且至少要有一位签字人没有参与修改。',
  },
  justMe: { en: "It's just me", zh: '只有我一个人' },
  justMeTitle: { en: 'Release without signatures?', zh: '不经签字就发布？' },
  justMeHint: {
    en: 'Releases to this environment will need no signatures, and may skip the canary. Every release and the audit log will say so.',
    zh: '此环境的发布将不再需要签字，也可以跳过灰度。每次发布和审计日志都会注明这一点。',
  },
  admit: { en: 'Admit', zh: '准入' },
  admitTitle: { en: 'Admit this for the committee?', zh: '代表治理委员会准入？' },

  sign: { en: 'Sign', zh: '签字' },
  signAndStart: { en: 'Sign and start', zh: '签字并开始' },
  signTitle: (number: number) => ({ en: `Sign release #${number}`, zh: `为发布 #${number} 签字` }),
  signHint: {
    en: 'You agree to these changes, the sandbox report and the rollout plan. If any of them changes, your signature becomes void.',
    zh: '签字表示你同意这些修改、沙盒测试报告和发布方案。其中任何一项变化，签字都会失效。',
  },
  signAs: { en: 'Sign as', zh: '签字身份' },
  signed: { en: 'Signed', zh: '已签字' },
  lastSignature: {
    en: 'Yours is the last signature, so it starts the release.',
    zh: '你签字后，发布随即开始。',
  },
  weakerWatches: { en: 'Less is watched than before', zh: '监控比之前少了' },
  regression: {
    en: 'The sandbox flagged a problem. Say why it is acceptable.',
    zh: '沙盒测试发现了问题。请说明为什么可以接受。',
  },
  start: { en: 'Start', zh: '开始发布' },
  startTitle: (number: number) => ({ en: `Start release #${number}?`, zh: `开始发布 #${number}？` }),
  started: { en: 'The release has started', zh: '发布已开始' },
  goesLive: { en: 'All customers get it at once.', zh: '所有客户会立即用上。' },
  goesToCanary: (percent: number) => ({
    en: `${percent}% of customers get it first.`,
    zh: `先覆盖 ${percent}% 的客户。`,
  }),
  replace: (number: number) => ({
    en: `Close release #${number}, which is still in canary`,
    zh: `关闭仍在灰度中的发布 #${number}`,
  }),

  rollback: { en: 'Roll back', zh: '回滚' },
  rollbackTitle: (number: number) => ({ en: `Roll back release #${number}?`, zh: `回滚发布 #${number}？` }),
  returnsTo: (number: number) => ({
    en: `Every customer gets release #${number} from their next message. It needs no signature.`,
    zh: `所有客户从下一条消息起使用发布 #${number}，无需签字。`,
  }),
  closesCanary: (number: number) => ({
    en: `It also closes the canary, release #${number}, which is built on this one.`,
    zh: `正在灰度的发布 #${number} 以此发布为基础，会被一并关闭。`,
  }),
  isLiveButLacking: { en: 'It is live, but something that it needs is not set up', zh: '已上线，但缺少所需的配置' },
  returnsToNothing: {
    en: 'There is no earlier release to return to, so this prompt would stop answering.',
    zh: '没有更早的发布可以恢复，回滚后此提示词将停止服务。',
  },
  keep: { en: 'Keep it live', zh: '保持上线' },
  promote: { en: 'Promote', zh: '全量' },
  promoteNow: { en: 'Promote now', zh: '立即全量' },
  promoteTitle: { en: 'Give it to every customer now?', zh: '现在就让所有客户用上？' },
  promoteHint: {
    en: 'Reins watches it for another day, and you can still roll back.',
    zh: '全量之后 Reins 会继续观察一天，你随时可以回滚。',
  },
  pause: { en: 'Pause', zh: '暂停' },
  pauseHint: {
    en: 'The share stays where it is. It still rolls back by itself if it does harm.',
    zh: '比例保持不变。如果出现问题，仍会自动回滚。',
  },
  resume: { en: 'Resume', zh: '继续灰度' },
  close: { en: 'Close the release', zh: '关闭发布' },
  goTo: (number: number) => ({ en: `Go to #${number}`, zh: `前往 #${number}` }),
  keepLive: { en: 'End it and keep live', zh: '结束并保留线上版本' },
  closeHint: {
    en: 'What is saved stays saved, and can be released later.',
    zh: '已保存的内容不受影响，以后仍可发布。',
  },
  setShare: { en: 'Set the share', zh: '调整比例' },
  share: { en: 'Percent of customers', zh: '客户比例（%）' },
  shareHint: {
    en: 'Raising it only adds customers: nobody is moved back.',
    zh: '调高比例只会增加客户，已在灰度中的客户不受影响。',
  },

  withdraw: { en: 'Withdraw this version', zh: '撤回此版本' },
  withdrawTitle: (id: string) => ({ en: `Withdraw this version of ${id}?`, zh: `撤回 ${id} 的这个版本？` }),
  withdrawHint: {
    en: 'Nothing that holds it can ever be released or rolled back to again, and a canary that holds it is rolled back. This cannot be undone.',
    zh: '含有它的内容将永远不能再发布或被回滚恢复，含有它的灰度会立即回滚。此操作无法撤销。',
  },
  withdrawn: { en: 'Withdrawn', zh: '已撤回' },

  isLive: { en: 'Live for every customer', zh: '已对所有客户上线' },
  watchedUntil: (when: string) => ({
    en: `Reins keeps watching it until ${when}.`,
    zh: `Reins 会继续观察到 ${when}。`,
  }),
  wasRolledBack: { en: 'Rolled back: no customer gets it', zh: '已回滚，客户不再使用此发布' },
  wasSuperseded: { en: 'A newer release has taken its place', zh: '已被更新的发布取代' },
  wasClosed: { en: 'Closed without going live', zh: '已关闭，未上线' },
  emergency: { en: 'Emergency release', zh: '紧急发布' },
  promotion: { en: 'Release elsewhere', zh: '发布到其他环境' },
  toProduction: { en: 'Release to production', zh: '发布到生产环境' },
  promotionHint: {
    en: "Exactly this bundle, without anything saved since. That environment's policy applies in full.",
    zh: '发布的就是这个版本包，不含此后保存的修改。目标环境的规则照常适用。',
  },
});
