import type { Database } from '@/lib/adapters/database/client';
import { readFigures, type Selection } from '@/lib/control/core/ratios/figures';
import type { Trace } from '@/lib/domain/conversation/turn';
import { floorTo } from '@/lib/domain/ratio/rollups';
import { triageAppPrompt } from '@/lib/domain/triage/app-layers';
import { levelOf, readingOf } from '@/lib/domain/triage/evidence';
import { readBreakers } from '@/lib/serving/models/breaker-reports';
import { type AskedQuestion, questionOf, searchOf, worstBy } from './question';
import { readRecent } from './recent';

const TRACES_READ = 5;

/** Only turns keep an app's prompt. What is in some of them, and not in all, is a value that was filled in. */
async function isInSystemPrompt(db: Database, { from, to, ...filters }: Selection, question: AskedQuestion) {
  const search = searchOf(question);
  if (!search) return;
  const turns = await db.turn.findMany({
    where: { ...filters, startedAt: { gte: new Date(from), lt: new Date(to) } },
    select: { trace: true },
    orderBy: { startedAt: 'desc' },
    take: TRACES_READ,
  });
  const prompts = turns
    .map(({ trace }) =>
      (JSON.parse(trace) as Trace).messages.filter(({ role }) => role === 'system' || role === 'developer'),
    )
    .filter((messages) => messages.length > 0);
  return prompts.length ? prompts.every(search) : undefined;
}

/** Triage of an app's own prompt, in the environment where the symptom is worst. */
export async function triageOfAppPrompt(db: Database, selection: Selection & { prompt: string }, given?: string) {
  const { project, prompt, from } = selection;
  const environments = await readFigures(db, selection, ['environment']);
  const question = await questionOf(db, selection, environments, given);
  const now = worstBy(
    environments,
    (figures) => levelOf(figures, question) * readingOf(figures, question.symptom).total,
  );
  const environment = now?.environment ?? selection.environment;
  const { models, recent } = await readRecent(db, { ...selection, environment }, '');
  const breakers = await readBreakers(db, project);
  const earlier = { project, environment, bundle: '', minutes: 5, start: { lt: new Date(floorTo(from, 5)) } };
  const wasSent = (where: object) => db.rollup.findFirst({ where: { ...earlier, ...where }, select: { start: true } });
  const evidence = {
    ...question,
    promptShows: await isInSystemPrompt(db, { ...selection, environment }, question),
    now,
    recent,
    models: models.map((model) => ({ model, breakerOpen: breakers.get(model)?.state === 'open' })),
    isNew: !(await wasSent({ prompt })) && Boolean(await wasSent({})),
  };
  return { ...triageAppPrompt(evidence), evidence: { ...evidence, baseline: undefined, corpora: [] }, release: null };
}
