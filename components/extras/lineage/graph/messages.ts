import { defineMessages, plural } from '@/components/i18n';

export const graphMessages = defineMessages({
  dependencies: { en: 'What depends on what', zh: '依赖关系' },
  dependenciesHint: {
    en: 'Arrows point to what is used. Choose anything to put it in the middle.',
    zh: '箭头指向被使用的一方。点击任意一项，以它为中心查看。',
  },
  find: { en: 'Find a prompt, corpus or model', zh: '查找提示词、语料或模型' },
  everything: { en: 'Show all', zh: '显示全部' },
  fragment: { en: 'fragment', zh: '片段' },
  route: { en: 'route', zh: '转接' },
  more: (count: number) => ({ en: `${count} more`, zh: `还有 ${count} 个` }),
  users: (name: string) => ({ en: `What uses ${name}`, zh: `谁在使用 ${name}` }),
  uses: (name: string) => ({ en: `What ${name} uses`, zh: `${name} 使用了什么` }),
  usedBy: (count: number) => ({ en: `used by ${count}`, zh: `${count} 处使用` }),
  narrow: (count: number) => ({ en: `${count} more. Search to find them.`, zh: `还有 ${count} 个，请搜索查找。` }),
  nothing: { en: 'No prompts yet', zh: '还没有提示词' },
  nothingHint: {
    en: 'Once there are, this draws their versions and what they depend on.',
    zh: '创建提示词后，这里会画出它们的版本和依赖关系。',
  },
  versions: (name: string) => ({ en: `Versions of ${name}`, zh: `${name} 的版本` }),
  counts: (revisions: number, releases: number) => ({
    en: `${plural(revisions, 'revision')} and ${plural(releases, 'release')}, the latest first`,
    zh: `${revisions} 个修订，${releases} 次发布，最新的在最上面`,
  }),
  restores: (number: number) => ({ en: `Restores ${number}`, zh: `恢复自 ${number}` }),
  variantOf: (number: number) => ({ en: `Variant of ${number}`, zh: `${number} 的变体` }),
  rolledBack: { en: 'rolled back to', zh: '回滚到' },
  between: (count: number) => ({ en: `${count} unreleased revisions`, zh: `${count} 个未发布的修订` }),
  earlier: { en: 'Show earlier', zh: '显示更早的' },
  compare: { en: 'Compare with another version', zh: '与其他版本对比' },
  zoomIn: { en: 'Zoom in', zh: '放大' },
  zoomOut: { en: 'Zoom out', zh: '缩小' },
  fit: { en: 'Fit to view', zh: '适应窗口' },
});
