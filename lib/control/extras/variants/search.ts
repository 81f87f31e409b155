import type { VariantSearch } from '@/lib/adapters/database/generated/client';
import { askQuestion, chooseJudge, gradeAnswer, type SandboxSetup } from '@/lib/control/core/sandbox/ask';
import { DEFAULT_CONCURRENCY, resumable, type WorkSlice } from '@/lib/control/core/sandbox/resumable';
import type { Bundle } from '@/lib/domain/bundle/bundle';
import type { Question } from '@/lib/domain/sandbox/question';
import {
  compareFinalist,
  type Focus,
  type Marks,
  marksOf,
  overallScoreOf,
  scoresOf,
  type VariantResult,
} from '@/lib/domain/variants/score';
import { roundsOf, type Split } from '@/lib/domain/variants/split';
import { loadBundle } from '@/lib/serving/bundles/load';
import type { Services } from '@/lib/serving/platform/services';
import { bundleOfVariant, writeVariants } from './write';

/** `marks` is by the question's position. */
type Entrant = { number: number; source: string; marks: Marks[]; bundle?: Promise<Bundle> };

/** The prompt as it is, and then each variant that differs from all before it. */
async function entrantsOf({ db }: Services, searchId: string): Promise<Entrant[]> {
  const variants = await db.variant.findMany({
    where: { searchId },
    include: { trials: true },
    orderBy: { number: 'asc' },
  });
  return variants.flatMap(({ number, source, trials }, at) => {
    if (!source || variants.findIndex((other) => other.source === source) < at) return [];
    const marks: Marks[] = [];
    for (const trial of trials) marks[trial.position] = JSON.parse(trial.marks);
    return [{ number, source, marks }];
  });
}

/** Runs the rounds from the stored answers on, so any slice can take up where the last one stopped. */
async function runRounds(
  services: Services,
  search: VariantSearch,
  base: Bundle,
  slice: WorkSlice,
): Promise<VariantResult | undefined> {
  const { id: searchId, project } = search;
  const split: Split = JSON.parse(search.cases);
  const { questions, screening } = split;
  const setup: SandboxSetup = { project, judge: chooseJudge(base) };
  const [original, ...variants] = (await entrantsOf(services, searchId)) as [Entrant, ...Entrant[]];

  async function trial({ entrant, position }: { entrant: Entrant; position: number }) {
    const question = questions[position] as Question;
    entrant.bundle ??= bundleOfVariant(services, project, base, entrant.source);
    const answer = await askQuestion(services, setup, await entrant.bundle, question, slice.signal);
    if (slice.signal.aborted) return;
    const marks = marksOf(base.prompt, question, await gradeAnswer(services, setup, question, answer));
    entrant.marks[position] = marks;
    const data = { searchId, number: entrant.number, position, marks: JSON.stringify(marks) };
    await services.db.variantTrial.createMany({ data, skipDuplicates: true });
  }

  let field = variants;
  for (const { entrants, from, to } of roundsOf(split, variants.length)) {
    field = field.slice(0, entrants);
    const positions = [...questions.keys()].slice(from, to);
    const waiting = [original, ...field].flatMap((entrant) =>
      positions.filter((position) => !entrant.marks[position]).map((position) => ({ entrant, position })),
    );
    if (!(await slice.each(waiting, DEFAULT_CONCURRENCY, trial))) return;
    // The cases that chose the finalists flatter them, so they have no part in the final order.
    const counted = ({ marks }: Entrant) => marks.slice(to > screening ? screening : 0, to);
    const merit = (entrant: Entrant) => overallScoreOf(counted(entrant), counted(original), search.focus as Focus);
    field = field.toSorted((one, other) => merit(other) - merit(one) || one.number - other.number);
  }

  const held = ({ marks }: Entrant) => marks.slice(screening);
  return {
    screened: variants.length,
    screeningCases: screening,
    heldBack: questions.length - screening,
    couldNotRun: [original, ...field].flatMap(held).filter(({ outcome }) => outcome === 'could_not_run').length,
    original: scoresOf(held(original)),
    finalists: field.map((entrant) => ({
      number: entrant.number,
      ...compareFinalist(questions.slice(screening), held(original), held(entrant), field.length),
    })),
  };
}

export const { run: runVariantSearch, revive: reviveVariantSearches } = resumable(
  'variants',
  'VariantSearch',
  async (id, slice, services) => {
    const { db } = services;
    const search = await db.variantSearch.findUniqueOrThrow({ where: { id } });
    const base = await loadBundle(services, search.project, search.bundle);
    const result =
      (await writeVariants(services, search, base, slice)) && (await runRounds(services, search, base, slice));
    if (!result) return;
    const data = { state: 'finished', result: JSON.stringify(result) };
    await db.$transaction([
      db.variantSearch.updateMany({ where: { id, state: 'running' }, data }),
      db.variantTrial.deleteMany({ where: { searchId: id } }),
    ]);
  },
);
