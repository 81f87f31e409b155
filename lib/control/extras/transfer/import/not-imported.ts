import type { Wording } from '@/lib/domain/wording';

/** What an import leaves in an export, by the start of its path, and why. */
export const NOT_IMPORTED: [string, Wording][] = Object.entries({
  'settings/environments': {
    en: 'Environments and policies are not imported. An admin sets them under Settings, Environments.',
    zh: '环境和发布规则不会导入，请管理员在“设置 → 环境”中配置。',
  },
  'settings/': {
    en: 'Providers and prices are not imported, and an export holds no keys. An admin adds them under Settings, Providers.',
    zh: '模型服务和价格不会导入，导出文件中也不含密钥。请管理员在“设置 → 模型服务”中添加。',
  },
  'records/': {
    en: 'This record is for reading and is not imported. Nothing is live until it is released here.',
    zh: '这份记录仅供查阅，不会导入。所有内容都要在这里重新发布后才会上线。',
  },
  'history/deleted/': {
    en: 'This had been deleted, and is not brought back.',
    zh: '它在导出前已被删除，不会恢复。',
  },
  'history/': {
    en: 'This history is not imported, because its prompt or corpus is not in the upload.',
    zh: '上传内容中没有对应的提示词或语料，这份历史不会导入。',
  },
});

export const HISTORY_TAKEN = {
  en: 'Its history is not imported, because this project has a history of its own under that id.',
  zh: '本项目中这个 ID 已有自己的历史，因此不导入它的历史。',
};

export const NO_HISTORY = {
  en: 'Its history is not in the upload, so it starts at revision 1.',
  zh: '上传内容中没有它的历史，将从修订 1 开始。',
};

export const RATIO_OF_APP_PROMPT = {
  en: "This ratio names an app's own prompt by its number, which may be another prompt in this project. Check which it watches.",
  zh: '这个比率按编号指定了应用自己的提示词，而该编号在本项目中可能是另一条。请核对它统计的提示词。',
};

export const PLUGIN_NEEDS_ADMIN = {
  en: 'Only an admin who is signed in installs plugins. Add this one under Settings, Plugins.',
  zh: '只有登录的管理员才能安装插件，请在“设置 → 插件”中添加。',
};

export const PLUGIN_TAKEN = {
  en: 'Another version of this plugin is installed, and is kept. To replace it, go to Settings, Plugins.',
  zh: '已安装该插件的另一个版本，保持不变。如需替换，请前往“设置 → 插件”。',
};

export const PLUGIN_WITHHELD = {
  en: 'This plugin is not in the export, because only an admin who is signed in exports plugins.',
  zh: '导出文件中没有这个插件：只有登录的管理员导出时才会包含插件。',
};
