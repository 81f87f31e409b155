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
type Candidate = { number: number; source: string; marks: Marks[]; bundle?: Promise<Bundle> };

/** The prompt as it is, and then each variant that differs from all before it. */
async function candidatesOf({ db }: Services, searchId: string): Promise<Candidate[]> {
  const variants = await db.variant.findMany({
    where: { searchId },
    include: { trials: true },
    orderBy: { number: 'asc' },
  });
  return variants.flatMap(({ number, source, trials }, at) => {
    if (!source || variants.findIndex((other) => other.source === source) < at) return [];
    const marks: Marks[] = [];
    for (const answer of trials) marks[answer.position] = JSON.parse(answer.marks);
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
  const [original, ...variants] = (await candidatesOf(services, searchId)) as [Candidate, ...Candidate[]];
  const schemas = new Map();

  async function evaluate({ candidate, position }: { candidate: Candidate; position: number }) {
    const question = questions[position] as Question;
    candidate.bundle ??= bundleOfVariant(services.db, project, base, candidate.source);
    const answer = await askQuestion(services, setup, await candidate.bundle, question, slice.signal);
    if (slice.signal.aborted) return;
    const marks = marksOf(base.prompt, question, await gradeAnswer(services, setup, question, answer), schemas);
    candidate.marks[position] = marks;
    const data = { searchId, number: candidate.number, position, marks: JSON.stringify(marks) };
    await services.db.variantTrial.createMany({ data, skipDuplicates: true });
  }

  let remaining = variants;
  for (const { entrants, from, to } of roundsOf(split, variants.length)) {
    remaining = remaining.slice(0, entrants);
    const positions = [...questions.keys()].slice(from, to);
    const waiting = [original, ...remaining].flatMap((candidate) =>
      positions.filter((position) => !candidate.marks[position]).map((position) => ({ candidate, position })),
    );
    if (!(await slice.each(waiting, DEFAULT_CONCURRENCY, evaluate))) return;
    // The cases that chose the finalists flatter them, so they have no part in the final order.
    const counted = ({ marks }: Candidate) => marks.slice(to > screening ? screening : 0, to);
    const merit = (candidate: Candidate) =>
      overallScoreOf(counted(candidate), counted(original), search.focus as Focus);
    remaining = remaining.toSorted((one, other) => merit(other) - merit(one) || one.number - other.number);
  }

  const heldBack = ({ marks }: Candidate) => marks.slice(screening);
  return {
    screened: variants.length,
    screeningCases: screening,
    heldBack: questions.length - screening,
    couldNotRun: [original, ...remaining].flatMap(heldBack).filter(({ outcome }) => outcome === 'could_not_run').length,
    original: scoresOf(heldBack(original)),
    finalists: remaining.map((candidate) => ({
      number: candidate.number,
      ...compareFinalist(questions.slice(screening), heldBack(original), heldBack(candidate), remaining.length),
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
