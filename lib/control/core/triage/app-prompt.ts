import type { Database } from '@/lib/adapters/database/client';
import { readFigures, type Selection } from '@/lib/control/core/ratios/figures';
import { floorTo } from '@/lib/domain/ratio/rollups';
import { triageAppPrompt } from '@/lib/domain/triage/app-layers';
import { badness, readingOf, type Symptom } from '@/lib/domain/triage/evidence';
import { readBreakers } from '@/lib/serving/models/breaker-reports';
import { worstBy, worstSymptom } from './gather';
import { readRecent } from './recent';

/** Triage of an app's own prompt, in the environment where the symptom is worst. */
export async function triageOfAppPrompt(db: Database, selection: Selection & { prompt: string }, given?: Symptom) {
  const { project, prompt, from } = selection;
  const environments = await readFigures(db, selection, ['environment']);
  const symptom = given ?? worstSymptom(environments);
  const now = worstBy(environments, (figures) => {
    const reading = readingOf(figures, symptom);
    return badness(reading, symptom) * reading.total;
  });
  const environment = now?.environment ?? selection.environment;
  const { models, recent } = await readRecent(db, { ...selection, environment }, '');
  const breakers = await readBreakers(db, project);
  const earlier = { project, environment, bundle: '', minutes: 5, start: { lt: new Date(floorTo(from, 5)) } };
  const wasSent = (where: object) => db.rollup.findFirst({ where: { ...earlier, ...where }, select: { start: true } });
  const evidence = {
    symptom,
    now,
    recent,
    models: models.map((model) => ({ model, breakerOpen: breakers.get(model)?.state === 'open' })),
    isNew: !(await wasSent({ prompt })) && Boolean(await wasSent({})),
  };
  return { ...triageAppPrompt(evidence), evidence: { ...evidence, baseline: undefined, corpora: [] }, release: null };
}
