import type { Database } from '@/lib/adapters/database/client';
import { lastMinutes, readFigures } from '@/lib/control/core/ratios/figures';
import { RECORDING } from '@/lib/domain/conversation/shortened-trace';
import { promptWording } from '@/lib/domain/observed/ids';
import { floorTo } from '@/lib/domain/ratio/rollups';
import type { AlertFinding } from './findings';

/** Long enough for a spool to be delivered after an outage. */
const MINUTES = 5;

/** Prompts whose traces were shortened, and replicas that lost records all the same. */
export async function findRecordingProblems(db: Database, project: string, now: number): Promise<AlertFinding[]> {
  const period = lastMinutes(MINUTES, now);
  const turnsLink = (query: Record<string, string>) =>
    `/turns?${new URLSearchParams({ ...query, from: new Date(floorTo(period.from, 1)).toISOString() })}`;
  const deployments = await readFigures(db, { project, ...period }, ['environment', 'prompt']);
  const losing = await db.replica.findMany({ where: { lostAt: { gte: new Date(period.from) } }, distinct: 'host' });

  const shortening = deployments
    .filter(({ shortened }) => shortened > 0)
    .map(({ environment, prompt, shortened, turns }) => ({
      environment,
      subject: prompt,
      link: turnsLink({ prompt, environment, guard: RECORDING }),
      title: {
        en: `${promptWording(prompt).en}: traces are being shortened`,
        zh: `${promptWording(prompt).zh}：对话记录被精简`,
      },
      body: {
        en: `Recording cannot keep up. ${shortened} of the ${turns} turns of the last ${MINUTES} minutes are counted, but kept without what the model was sent. The replica's log has the cause.`,
        zh: `记录速度跟不上。最近 ${MINUTES} 分钟的 ${turns} 个轮次中，有 ${shortened} 个已计入统计，但没有保存发给模型的内容。原因见实例的日志。`,
      },
    }));
  const lost = losing.map(({ host }) => ({
    environment: '',
    subject: host,
    link: turnsLink({}),
    title: { en: `${host}: records were lost`, zh: `${host}：有记录丢失` },
    body: {
      en: 'The replica could neither store nor spool some records, so charts and canaries may count too few turns. Its log has the cause.',
      zh: '该实例有部分记录既没能写入数据库，也没能暂存到磁盘，图表和灰度统计的轮次可能偏少。原因见它的日志。',
    },
  }));
  return [...shortening, ...lost].map((finding) => ({ rule: 'recording', ...finding }));
}
