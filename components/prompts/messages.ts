import { defineMessages, plural } from '@/components/i18n';

export const promptMessages = defineMessages({
  promptsHint: {
    en: 'What each bot is told, and the model, corpora and guards that it uses.',
    zh: '每个机器人的指令，以及它使用的模型、语料和防护。',
  },
  newPrompt: { en: 'New prompt', zh: '新建提示词' },
  noPrompts: { en: 'No prompts yet', zh: '还没有提示词' },
  noPromptsHint: {
    en: 'Start from a template and try it at once. The practice model needs no key.',
    zh: '从模板开始，马上就能试聊。练习模型不需要密钥。',
  },
  searchPrompts: { en: 'Search names and text', zh: '搜索名称或内容' },
  tag: { en: 'Tag', zh: '标签' },
  allTags: { en: 'All tags', zh: '全部标签' },
  status: { en: 'Status', zh: '状态' },
  edited: { en: 'Edited', zh: '最近修改' },
  notReleased: { en: 'Not released', zh: '未发布' },
  canary: (percent: number) => ({ en: `Canary ${percent}%`, zh: `灰度 ${percent}%` }),

  startFrom: { en: 'Start from', zh: '选择模板' },
  idHint: {
    en: 'Your app asks for the prompt by this. It cannot change later.',
    zh: '应用通过它来调用这个提示词，创建后不能修改。',
  },
  idTaken: { en: 'A prompt with this ID exists already.', zh: '已有提示词使用这个 ID。' },
  duplicate: { en: 'Duplicate', zh: '复制一份' },
  templateExamples: { en: 'As in the template', zh: '按模板默认' },
  examplesOf: (id: string) => ({ en: `${id}-examples`, zh: `${id}-示例` }),

  liveTab: { en: 'What is live', zh: '线上情况' },
  playground: { en: 'Playground', zh: '试验台' },
  download: { en: 'Download the file', zh: '下载源文件' },
  delete: { en: 'Delete', zh: '删除' },
  deleteTitle: (name: string) => ({ en: `Delete "${name}"?`, zh: `删除“${name}”？` }),
  deleteHint: {
    en: 'Its history is kept, and its corpora stay as they are.',
    zh: '修订历史会保留，它用到的语料不受影响。',
  },
  usedBy: { en: 'Used by', zh: '被这些提示词使用' },

  view: { en: 'Editor', zh: '编辑方式' },
  form: { en: 'Form', zh: '表单' },
  file: { en: 'Prompt file', zh: '提示词文件' },
  unsaved: { en: 'Unsaved draft, kept in this browser', zh: '草稿未保存，已暂存在此浏览器' },
  draftNotKept: {
    en: 'Unsaved. This browser has no room to keep the draft.',
    zh: '草稿未保存，且浏览器空间不足，无法暂存。',
  },
  discard: { en: 'Discard draft', zh: '放弃草稿' },
  discarded: { en: 'Draft discarded', zh: '已放弃草稿' },
  undo: { en: 'Undo', zh: '撤销' },
  notYaml: { en: 'The form opens again once the YAML is mended.', zh: '修正 YAML 的格式错误后，才能使用表单。' },
  openYaml: { en: 'Open the YAML', zh: '打开 YAML' },
  toFix: (count: number) => ({
    en: `${plural(count, 'thing')} to fix before saving`,
    zh: `保存前需要修正 ${count} 处`,
  }),
  toCheck: { en: 'Worth a look before releasing', zh: '发布前请留意' },
  line: (number: number) => ({ en: `Line ${number}`, zh: `第 ${number} 行` }),

  saveTitle: { en: 'Save these changes?', zh: '保存这些修改？' },
  saveHint: { en: 'Customers see nothing new until you release.', zh: '保存不会影响客户，发布后才会生效。' },
  note: { en: 'Note', zh: '备注' },
  savedAs: (number: number) => ({ en: `Saved as revision ${number}`, zh: `已保存为修订 ${number}` }),
  movedOn: (author: string, number: number) => ({
    en: `${author} saved revision ${number} while you were editing`,
    zh: `你编辑期间，${author} 保存了修订 ${number}`,
  }),
  movedOnHint: {
    en: 'Your draft is safe. Combine the two before you save.',
    zh: '你的草稿还在，合并双方的修改后即可保存。',
  },
  merge: { en: 'Combine changes', zh: '合并修改' },
  changesBy: (author: string) => ({ en: `What ${author} changed`, zh: `${author} 的修改` }),
  clash: { en: 'You both changed this. Which should stay?', zh: '你们都改了这里，保留哪一个？' },
  mine: { en: 'Mine', zh: '我的' },
  removedLines: { en: '(removed)', zh: '（已删除）' },

  comparedWith: { en: 'Compare with', zh: '对比对象' },
  nothingBefore: { en: 'An empty prompt', zh: '空白提示词' },
  latest: { en: 'Latest', zh: '最新' },
  restore: { en: 'Restore this revision', zh: '恢复此修订' },
  restoreHint: {
    en: 'It is saved as a new revision, so nothing is lost. Customers see it once you release.',
    zh: '恢复会生成一个新的修订，不会丢失任何内容；发布后才对客户生效。',
  },
  restored: (number: number) => ({ en: `Restored revision ${number}`, zh: `恢复自修订 ${number}` }),

  nothingLive: { en: 'Not live anywhere yet', zh: '还没有上线' },
  nothingLiveHint: { en: 'Release it, and its ratios will show here.', zh: '发布之后，这里会显示它的各项比率。' },
  serving: { en: 'Serving', zh: '正在使用' },
  sinceLive: { en: 'Saved since, and not live here', zh: '此后保存、尚未在此上线的修改' },
  owners: { en: 'Owners', zh: '负责人' },
  ownersHint: {
    en: 'They are notified of its alerts, and before it is archived.',
    zh: '负责人会收到它的告警和归档通知。',
  },
});
