import { environmentName } from '@/lib/domain/environment';
import type { Wording } from '@/lib/domain/wording';
import type { Platform } from '../platform/services';
import { notify } from '../webhooks/notify';

type InboxItem = { id: string; environment: string; action?: string; prompt?: string; name?: string; kind?: string };

const TITLES: Record<string, (name: string, item: InboxItem) => Wording> = {
  'action.waiting': (name) => ({ en: `The action ${name} waits to be confirmed`, zh: `动作 ${name} 等待确认` }),
  'action.failed': (name) => ({ en: `The action ${name} failed`, zh: `动作 ${name} 执行失败` }),
  'action.unknown': (name) => ({ en: `The outcome of ${name} is unknown`, zh: `动作 ${name} 的结果未知` }),
  'action.alert': (name, { kind }) =>
    kind === 'total_limit'
      ? {
          en: `The action ${name} reached its daily cap, and is being refused`,
          zh: `动作 ${name} 已达每日上限，后续请求被拒绝`,
        }
      : { en: `The action ${name} was requested unusually often`, zh: `动作 ${name} 的发起次数异常` },
  'reply.held': (name) => ({ en: `A reply of ${name} waits for review`, zh: `${name} 有一条回复等待审核` }),
  'reply.alert': (name) => ({ en: `A reply of ${name} broke its contract`, zh: `${name} 有回复不符合输出约定` }),
};

/** Says that something waits in the inbox. It never rejects, since a turn may be waiting on it. */
export async function notifyOfInboxItem(platform: Platform, project: string, kind: string, data: InboxItem) {
  const title = TITLES[kind]?.(data.action ?? data.prompt ?? data.name ?? '', data);
  if (!title) return;
  const body = {
    en: `It is in the inbox (${data.environment}).`,
    zh: `请到收件箱处理（${environmentName(data.environment, 'zh')}）。`,
  };
  const link = kind === 'reply.held' ? '/inbox?tab=replies' : '/inbox';
  await notify(platform.db, { project, kind, title, body, link, data }).catch((error) =>
    platform.log.error({ err: error, kind }, 'Could not queue a notification'),
  );
}
