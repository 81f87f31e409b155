import { defineMessages, plural } from '@/components/i18n';

export const lineageMessages = defineMessages({
  upgrades: { en: 'Upgrade reports', zh: '升级报告' },
  caseBook: { en: 'Case book', zh: '案例库' },
  retirement: { en: 'Retirement', zh: '归档' },

  release: (number: number) => ({ en: `Release #${number}`, zh: `发布 #${number}` }),
  behind: { en: 'Behind', zh: '待发布' },
  archived: { en: 'Archived', zh: '已归档' },
  missing: { en: 'Missing', zh: '不存在' },
  defaultRoute: { en: 'by default', zh: '默认' },

  affects: (prompts: number, routes: number) => ({
    en: `This affects ${plural(prompts, 'prompt')}${routes ? ` and ${plural(routes, 'route')}` : ''}`,
    zh: `这次保存会影响 ${prompts} 个提示词${routes ? `、${routes} 条转接规则` : ''}`,
  }),
  affectsHint: {
    en: 'Customers see nothing new until each is released.',
    zh: '它们各自发布之后，客户才会看到变化。',
  },
  releaseAll: (count: number) => ({ en: `Open ${count} releases`, zh: `一键发起 ${count} 个发布` }),
  opened: (count: number) => ({ en: `Opened ${plural(count, 'release')}`, zh: `已发起 ${count} 个发布` }),

  retirementRule: (idle: number, grace: number) => ({
    en: `After ${idle} days without use its owners are told, and after ${grace} more a prompt is archived. Never while something live depends on it.`,
    zh: `提示词 ${idle} 天无人使用会通知负责人，再过 ${grace} 天仍无动静就归档。仍被线上内容依赖的不会归档。`,
  }),
  nothingRetires: { en: 'No prompt is idle', zh: '没有闲置的提示词' },
  owners: { en: 'Owners', zh: '负责人' },
  lastUsed: { en: 'Last used', zh: '最近使用' },
  archivedOn: (day: string) => ({ en: `Archived on ${day}`, zh: `已于 ${day}归档` }),
  archivesOn: (day: string) => ({ en: `To be archived on ${day}`, zh: `将于 ${day}归档` }),
  unusedSince: (day: string) => ({ en: `Nobody has used it since ${day}.`, zh: `自 ${day}起无人使用。` }),
  frozen: { en: 'Bring it back to save or release it.', zh: '取消归档后才能保存或发布。' },
  keep: { en: 'Keep', zh: '保留' },
  bringBack: { en: 'Bring back', zh: '取消归档' },

  lastDays: (days: number) => ({ en: `Last ${days} days`, zh: `最近 ${days} 天` }),
  usualLead: { en: 'From first edit to live', zh: '从首次修改到上线' },
  averageOf: (count: number, median: string) => ({
    en: `Average of ${plural(count, 'release')}. The median is ${median}.`,
    zh: `${count} 次发布的平均值，中位数为 ${median}`,
  }),
  shareOfTime: (share: string) => ({ en: `${share} of all the time`, zh: `占总用时 ${share}` }),
  editing: { en: 'Editing', zh: '修改' },
  sandbox: { en: 'Sandbox', zh: '沙盒测试' },
  signing: { en: 'Signatures', zh: '签字' },
  waiting: { en: 'Committee and start', zh: '等待委员会和启动' },
  latestReleases: { en: 'The latest releases', zh: '最近的发布' },
  nothingLive: { en: 'Nothing went live in this period', zh: '这段时间没有发布上线' },
  nothingLiveHint: {
    en: 'Once a release does, this shows where its days went.',
    zh: '有发布上线后，这里会显示时间都花在了哪个阶段。',
  },
});
