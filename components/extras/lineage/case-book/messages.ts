import { defineMessages } from '@/components/i18n';

export const caseBookMessages = defineMessages({
  writeUp: { en: 'Write up', zh: '写成案例' },
  newWriteUp: { en: 'New write-up', zh: '新建案例' },
  editWriteUp: { en: 'Edit the write-up', zh: '编辑案例' },
  hint: {
    en: "Every member can read it, so leave customers' own words out.",
    zh: '所有成员都能看到，请不要写入客户的原话。',
  },
  added: { en: 'Added to the case book', zh: '已加入案例库' },
  origin: { en: 'Which release or incident?', zh: '要写哪一次发布或事故？' },
  incident: { en: 'Incident', zh: '事故' },
  title: { en: 'Title', zh: '标题' },
  layer: { en: 'Layer', zh: '问题所在' },
  unknownLayer: { en: 'Not known', zh: '不确定' },
  allLayers: { en: 'All layers', zh: '全部环节' },
  symptom: { en: 'Symptom', zh: '现象' },
  diff: { en: 'What changed', zh: '改动' },
  result: { en: 'Result', zh: '结果' },
  lesson: { en: 'What we learned', zh: '经验' },
  find: { en: 'Search the case book', zh: '搜索案例' },
  written: { en: 'Written', zh: '时间' },
  seeRelease: { en: 'See the release', zh: '查看发布' },
  removeTitle: { en: 'Remove this write-up?', zh: '移除这篇案例？' },
  removeHint: { en: 'This cannot be undone.', zh: '移除后无法恢复。' },
  none: { en: 'The case book is empty', zh: '案例库还是空的' },
  noneHint: {
    en: 'Write up a release or an incident. Reins fills in the symptom, the layer, the change and the result.',
    zh: '把一次发布或事故写成案例。现象、问题所在、改动和结果都会预先填好。',
  },
});

export const WRITE_UP_PARTS = ['symptom', 'diff', 'result', 'lesson'] as const;
