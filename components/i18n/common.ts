import { defineMessages } from './messages';

/** Words that any screen may need. */
export const common = defineMessages({
  save: { en: 'Save', zh: '保存' },
  saved: { en: 'Saved', zh: '已保存' },
  cancel: { en: 'Cancel', zh: '取消' },
  close: { en: 'Close', zh: '关闭' },
  done: { en: 'Done', zh: '完成' },
  edit: { en: 'Edit', zh: '编辑' },
  remove: { en: 'Remove', zh: '移除' },
  copy: { en: 'Copy', zh: '复制' },
  copied: { en: 'Copied', zh: '已复制' },
  search: { en: 'Search', zh: '搜索' },
  choose: { en: 'Choose…', zh: '请选择' },
  more: { en: 'More', zh: '更多' },
  loadMore: { en: 'Show more', zh: '加载更多' },
  loading: { en: 'Loading', zh: '加载中' },
  retry: { en: 'Try again', zh: '重试' },
  optional: { en: 'optional', zh: '选填' },
  reason: { en: 'Reason', zh: '原因' },
  name: { en: 'Name', zh: '名称' },
  all: { en: 'All', zh: '全部' },
  prompt: { en: 'Prompt', zh: '提示词' },
  environment: { en: 'Environment', zh: '环境' },
  nothingYet: { en: 'Nothing yet', zh: '暂无内容' },
  nothingMatches: { en: 'Nothing matches', zh: '没有符合条件的结果' },
});
