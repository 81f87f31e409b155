import type { Alert, Release } from '@/lib/adapters/database/generated/client';
import { requireEnvironment } from '@/lib/control/base/access/authorize';
import { reasonIn } from '@/lib/control/base/audit/audit';
import type { Context } from '@/lib/control/base/operation';
import { comparePages } from '@/lib/control/core/bundles/compare-pages';
import { definitionsFor, readFigures } from '@/lib/control/core/ratios/figures';
import { deploymentOf, findReachable, findRelease, releaseSubject } from '@/lib/control/core/releases/store';
import { triageOf } from '@/lib/control/core/triage/gather';
import { compareLive } from '@/lib/domain/lineage/live-measures';
import { servedAt } from '@/lib/domain/lineage/periods';
import { ALERT_STATE_NAMES, type Ending } from '@/lib/domain/notifications/alert-state';
import { notFound, Problem } from '@/lib/domain/problem';
import { ratiosOf } from '@/lib/domain/ratio-definitions/catalog';
import { type Difference, differences } from '@/lib/domain/release/changes';
import { STATE_NAMES } from '@/lib/domain/release/state';
import { HOUR_MS } from '@/lib/domain/time';
import { type Layer, symptomsOf } from '@/lib/domain/triage/evidence';
import { diffVersions } from '@/lib/serving/bundles/versions';
import { findRevision } from '@/lib/serving/corpora/rows';
import { readPeriods } from './periods';

export const LONGEST_FIELD = 10_000;

const LAYER_OF_KEY = new Map<string, Layer>([
  ['model', 'model'],
  ['examples', 'examples'],
  ['knowledge', 'context'],
  ['actions', 'gate'],
]);

const lines = (all: (string | false | null | undefined)[]) =>
  all.filter(Boolean).join('\n').slice(0, LONGEST_FIELD).toWellFormed();

type Change = { text: string; layer?: Layer };

async function describe(context: Context, { kind, id, from, to }: Difference): Promise<Change[]> {
  const { db, project, locale } = context;
  if (!from || !to || kind === 'plugin') {
    const verb = !from
      ? { en: 'added', zh: '新增' }
      : !to
        ? { en: 'dropped', zh: '移除' }
        : { en: 'changed', zh: '有改动' };
    return [{ text: `${id}: ${verb[locale]}`, layer: kind === 'prompt' ? 'prompt' : undefined }];
  }
  if (kind === 'prompt') {
    return (await diffVersions(db, project, from.fingerprint, to.fingerprint)).map(({ path, message }) => ({
      text: `${id}: ${message[locale]}`,
      layer: LAYER_OF_KEY.get(path.split(/\W/)[0] ?? '') ?? 'prompt',
    }));
  }
  const pagesOf = async (revision: number) => (await findRevision(db, project, id, revision)).pages;
  const pages = { from: await pagesOf(from.revision), to: await pagesOf(to.revision) };
  const { added, changed, removed } = (await comparePages(context, { project, ...pages, skip: 0, take: 0 })).counts;
  const text = {
    en: `${id}: rows added ${added}, changed ${changed}, removed ${removed}`,
    zh: `${id}：新增 ${added} 行，修改 ${changed} 行，删除 ${removed} 行`,
  };
  const corpus = await db.corpus.findUnique({ where: { project_id: { project, id } } });
  return [{ text: text[locale], layer: LAYER_OF_KEY.get(corpus?.kind ?? '') }];
}

/** The figures that clearly moved between the baseline's traffic and the release's. */
async function movedFigures({ db, locale }: Context, release: Release, baseline: Release) {
  const read = async ({ bundle }: Release) =>
    (await readFigures(db, { ...deploymentOf(release), bundle, from: 0, to: Date.now() + 1 }))[0];
  const ratios = ratiosOf(await definitionsFor(db, release));
  return compareLive(ratios, await read(baseline), await read(release)).flatMap(
    ({ label, unit, from, to, verdict }) => {
      const { format } = new Intl.NumberFormat(locale, {
        maximumSignificantDigits: 3,
        ...(unit === 'share' && { style: 'percent' }),
        ...(unit === 'milliseconds' && { style: 'unit', unit: 'millisecond' }),
      });
      return verdict === 'unclear' ? [] : [`${label[locale]}: ${format(from ?? 0)} → ${format(to ?? 0)}`];
    },
  );
}

async function draftOf(context: Context, release: Release) {
  const { db, project, locale } = context;
  const { id, prompt, number, state, baselineId } = release;
  const baseline = baselineId ? await findRelease(db, project, baselineId) : undefined;
  const changes = [];
  for (const difference of differences(baseline?.contents ?? [], release.contents))
    changes.push(...(await describe(context, difference)));
  const logged = (action: string) =>
    db.auditEvent.findFirst({ where: { project, subject: releaseSubject(release), action } });
  const [rollback, emergency] = await Promise.all([logged('release.rolled_back'), logged('release.emergency')]);
  const whyBack = rollback && reasonIn(locale, rollback);
  const run = await db.sandboxRun.findFirst({ where: { releaseId: id, state: 'finished' } });
  const report = run?.report;
  const tested = report?.live && {
    en: `Sandbox: ${report.better} better and ${report.worse} worse, of ${report.total}.`,
    zh: `沙盒测试：共 ${report.total} 个问题，${report.better} 个变好，${report.worse} 个变差。`,
  };
  const outcome = {
    en: `Release #${number}: ${STATE_NAMES[state].en}.`,
    zh: `发布 #${number}：${STATE_NAMES[state].zh}。`,
  };
  const symptom = lines([whyBack, emergency?.reason, release.note]);
  return {
    title: [`${prompt} #${number}`, symptom.split('\n')[0]].filter(Boolean).join(' · '),
    prompt,
    releaseId: id,
    alertId: null,
    layer: changes.find(({ layer }) => layer)?.layer ?? null,
    symptom,
    diff: lines(changes.map(({ text }) => text)),
    result: lines([
      outcome[locale],
      tested?.[locale],
      ...(baseline ? await movedFigures(context, release, baseline) : []),
    ]),
  };
}

export const draftFromRelease = async (context: Context, id: string) =>
  draftOf(context, await findReachable(context, id));

/** Triage over the incident's own hours names the layer and the release. Without traffic there is nothing to triage. */
async function blame(context: Context, { project, environment, subject: prompt, rule, startedAt, lastSeenAt }: Alert) {
  const asked = { project, environment, prompt, from: +startedAt - HOUR_MS, to: +lastSeenAt + 1 };
  const symptom = symptomsOf(ratiosOf(await definitionsFor(context.db, asked))).find(({ id }) => id === rule);
  try {
    const { layer, release } = await triageOf(context, asked, symptom?.id);
    return { layer, release: release.id };
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    const served = servedAt(await readPeriods(context.db, project, { environment, prompt }), startedAt);
    return { layer: null, release: served.at(-1)?.release };
  }
}

export async function draftFromAlert(context: Context, id: string) {
  const { db, project, locale } = context;
  const alert = await db.alert.findFirst({ where: { project, id } });
  if (!alert) throw notFound({ en: 'alert', zh: '告警' }, id);
  const { environment, startedAt, recoveredAt } = alert;
  if (environment) await requireEnvironment(context, environment);
  // A model's breaker belongs to no prompt.
  const { layer, release } = environment
    ? await blame(context, alert)
    : { layer: alert.rule === 'breaker' ? ('model' as const) : undefined, release: undefined };
  const draft = release ? await draftFromRelease(context, release) : undefined;
  const minutes = recoveredAt && Math.ceil((+recoveredAt - +startedAt) / 60_000);
  const ending = ALERT_STATE_NAMES[alert.ending as Ending];
  const outcome = recoveredAt
    ? { en: `${ending.en} after ${minutes} min.`, zh: `${minutes} 分钟后告警结束：${ending.zh}。` }
    : { en: 'Not yet recovered.', zh: '尚未恢复。' };
  return {
    title: alert.title[locale],
    prompt: environment ? alert.subject : null,
    releaseId: release ?? null,
    alertId: id,
    layer: layer ?? draft?.layer ?? null,
    symptom: alert.body[locale],
    diff: draft?.diff ?? '',
    result: lines([outcome[locale], draft?.result]),
  };
}
