import { type Item, useRead } from '../api';
import { defineMessages, useFormat, useMessages } from '../i18n';
import type { ReleaseProps } from '../releases/types';
import { Badge, Callout, Card, Fingerprint } from '../ui';

const messages = defineMessages({
  replicas: { en: 'Replicas', zh: '服务实例' },
  allCurrent: { en: 'Every one serves what is released.', zh: '所有实例都已与发布状态一致。' },
  someBehind: (behind: number, all: number) => ({
    en: `${behind} of ${all} replicas may serve something older.`,
    zh: `${all} 个实例中有 ${behind} 个可能仍在使用旧内容。`,
  }),
  current: { en: 'Up to date', zh: '已同步' },
  behind: { en: 'Behind', zh: '落后' },
  thisRelease: { en: 'this release', zh: '本次发布' },
  nothing: { en: 'Does not serve this prompt', zh: '未提供此提示词' },
  silent: (since: string) => ({
    en: `Not heard from since ${since}. It is cut off from the database, or has stopped.`,
    zh: `自 ${since} 起没有消息：它与数据库断开了，或已经停止。`,
  }),
  notLoaded: { en: 'The released bundle did not load here.', zh: '已发布的版本包在此实例上加载失败。' },
});

type Replica = Item<'GET /replicas'>;

function stateOf({ id, host, silent, seenAt, serving }: Replica, { environment, prompt }: ReleaseProps['release']) {
  const held = serving.find((one) => one.environment === environment && one.prompt === prompt);
  return { id, host, silent, seenAt, held, behind: silent || Boolean(held?.behind) };
}

function Row({ release, state }: ReleaseProps & { state: ReturnType<typeof stateOf> }) {
  const t = useMessages(messages);
  const format = useFormat();
  const { host, silent, seenAt, held, behind } = state;
  const arms = (['live', 'canary'] as const).flatMap((arm) => (held?.[arm] ? { arm, bundle: held[arm] } : []));
  return (
    <li className="flex flex-col gap-1 py-2.5 first:pt-0 last:pb-0">
      <div className="flex items-center justify-between gap-2">
        <span className="min-w-0 truncate font-medium" title={host}>
          {host}
        </span>
        <Badge tone={behind ? 'warn' : 'ok'} dot>
          {behind ? t.behind : t.current}
        </Badge>
      </div>
      <div className="flex flex-wrap gap-x-3 text-muted text-xs">
        {arms.length === 0 && t.nothing}
        {arms.map(({ arm, bundle }) => (
          <span key={arm} className="flex items-center gap-1">
            {t[arm]} · {bundle === release.bundle ? t.thisRelease : <Fingerprint value={bundle} />}
          </span>
        ))}
      </div>
      {silent && <p className="text-warn text-xs">{t.silent(format.time(seenAt))}</p>}
      {held?.error && <p className="text-danger text-xs">{t.notLoaded}</p>}
    </li>
  );
}

/** Those that are behind come first. */
function useReplicas(release: ReleaseProps['release']) {
  const enabled = Boolean(release.startedAt);
  const { data } = useRead('GET /replicas', {}, { enabled, everyMs: 2000 });
  const replicas = (enabled && data?.items) || [];
  const states = replicas.map((replica) => stateOf(replica, release)).toSorted((a, b) => +b.behind - +a.behind);
  return { states, behind: states.filter((state) => state.behind).length };
}

/** For the top of the page, where a release or a rollback would otherwise seem to have reached everyone. */
export function ReplicasBehind({ release }: ReleaseProps) {
  const t = useMessages(messages);
  const { states, behind } = useReplicas(release);
  return behind > 0 && <Callout tone="warn">{t.someBehind(behind, states.length)}</Callout>;
}

/** What each running process really serves of this release's prompt. */
export function ReplicasCard({ release }: ReleaseProps) {
  const t = useMessages(messages);
  const { states, behind } = useReplicas(release);
  if (!states.length) return null;
  return (
    <Card title={t.replicas} description={!behind && t.allCurrent}>
      <ul className="divide-y">
        {states.map((state) => (
          <Row key={state.id} release={release} state={state} />
        ))}
      </ul>
    </Card>
  );
}
