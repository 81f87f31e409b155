import { ROLE_NAMES, type Role } from '@/lib/domain/access/permissions';
import type { Wording } from '@/lib/domain/wording';
import { type Item, useList } from '../api';
import { useLocale, useMessages } from '../i18n';
import { Card, type ColorTone, LoadMore, RelativeTime, Skeleton, Timeline } from '../ui';
import { releaseMessages } from './messages';
import type { ReleaseProps } from './types';

function titleOf({ event, percent, as, because }: Item<'GET /releases/{id}/events'>): [Wording, ColorTone?] {
  const role = ROLE_NAMES[(as ?? 'business') as Role];
  const titles: Record<string, [Wording, ColorTone?]> = {
    opened: [{ en: 'Opened', zh: '发起' }],
    plan_changed: [{ en: 'Plan changed', zh: '更改了发布方案' }],
    testers_pinned: [{ en: 'Test accounts changed', zh: '更改了测试账号' }],
    sandbox_started: [{ en: 'Sandbox started', zh: '开始沙盒测试' }],
    sandbox_finished: [{ en: 'Sandbox finished', zh: '沙盒测试完成' }],
    sandbox_cancelled: [{ en: 'Sandbox cancelled', zh: '取消沙盒测试' }],
    sandbox_resumed: [{ en: 'Sandbox resumed', zh: '继续沙盒测试' }],
    commented: [{ en: 'Commented', zh: '发表意见' }],
    changes_asked: [{ en: 'Changes asked for', zh: '要求修改' }, 'warn'],
    changes_settled: [{ en: 'Request taken back', zh: '撤销修改要求' }],
    admitted: [{ en: 'Admitted', zh: '委员会准入' }],
    emergency: [{ en: 'Emergency release', zh: '紧急发布' }, 'danger'],
    signed: [{ en: `Signed as ${role.en.toLowerCase()}`, zh: `${role.zh}签字` }],
    started:
      percent === 100
        ? [{ en: 'Went live', zh: '上线' }, 'ok']
        : [{ en: `Started at ${percent}%`, zh: `开始灰度 ${percent}%` }, 'accent'],
    percent_set: [{ en: `Moved to ${percent}%`, zh: `调整到 ${percent}%` }, 'accent'],
    paused: [{ en: 'Paused', zh: '暂停' }, 'warn'],
    resumed: [{ en: 'Resumed', zh: '继续灰度' }, 'accent'],
    undecided: [{ en: 'Undecided', zh: '无法判定' }, 'warn'],
    promoted: [{ en: 'Promoted', zh: '全量' }, 'ok'],
    alarmed: [{ en: 'Alert', zh: '发出告警' }, 'danger'],
    kept: [{ en: 'Kept live', zh: '决定保持上线' }],
    superseded: [{ en: `Superseded by #${because}`, zh: `被 #${because} 取代` }],
    rolled_back: [{ en: 'Rolled back', zh: '回滚' }, 'danger'],
    restored: [{ en: `Live again after #${because}`, zh: `#${because} 回滚后重新上线` }, 'ok'],
    closed: [
      because ? { en: `Closed because of #${because}`, zh: `因 #${because} 而关闭` } : { en: 'Closed', zh: '关闭' },
    ],
  };
  return titles[event] ?? [{ en: event, zh: event }];
}

export function ReleaseHistory({ release }: ReleaseProps) {
  const t = useMessages(releaseMessages);
  const locale = useLocale();
  const events = useList('GET /releases/{id}/events', { id: release.id, limit: 20 }, { everyMs: 3000 });
  const items = events.items?.map((event) => {
    const [title, tone] = titleOf(event);
    const detail = (
      <p key={event.sequence} className="wrap-anywhere text-xs">
        {[event.by ?? 'Reins', event.event !== 'opened' && event.reason].filter(Boolean).join(' · ')}
      </p>
    );
    return { key: event.sequence, title: title[locale], tone, detail, aside: <RelativeTime at={event.at} /> };
  });
  return (
    <Card title={t.history}>
      {items ? <Timeline items={items} /> : <Skeleton lines={3} />}
      <LoadMore list={events} size="sm" />
    </Card>
  );
}
