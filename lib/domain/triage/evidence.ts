import { z } from 'zod';
import { type Figures, ratioIn } from '../metrics/tally';
import { RATIOS, type RatioUnit } from '../ratio/descriptions';
import { RatioName } from '../ratio/ratio';
import type { KnownRatio } from '../ratio-definitions/catalog';
import type { Worse } from '../ratio-definitions/definition';
import type { Pin } from '../release/changes';
import type { Wording } from '../wording';

/** In the order in which they are asked. The model comes last, since it is blamed first and is seldom at fault. */
export const Layer = z.enum(['serving', 'examples', 'prompt', 'context', 'stream', 'gate', 'model']);
export type Layer = z.infer<typeof Layer>;

export const SAMPLED = ['drift', 'unsupported', 'quality'] as const;

/** What can move in every project: a built-in ratio, or a figure that is measured on a sample. */
export const Symptom = z.enum([...RatioName.options, ...SAMPLED]);
export type Symptom = z.infer<typeof Symptom>;

type SymptomDescription = { name: Wording; meaning: Wording; unit: RatioUnit | 'distance' | 'score' };

export const SYMPTOMS: Record<Symptom, SymptomDescription> = {
  ...RATIOS,
  drift: {
    name: { en: 'Drift', zh: '偏离度' },
    meaning: { en: 'Distance from the closest example, from 0 to 1', zh: '回复与最接近的示例之间的差距，0 到 1' },
    unit: 'distance',
  },
  unsupported: {
    name: { en: 'Unsupported claims', zh: '无依据的说法' },
    meaning: { en: 'Graded replies that state what nothing shown supports', zh: '抽检的回复中，说法缺少依据的比例' },
    unit: 'share',
  },
  quality: {
    name: { en: 'Quality score', zh: '质量评分' },
    meaning: { en: "A model judge's score, from 1 to 5", zh: '评审模型打的分，1 到 5 分' },
    unit: 'score',
  },
};

/** All that can move in a project with these ratios. */
export const symptomsOf = (ratios: KnownRatio[]): (SymptomDescription & { id: string; worse: Worse })[] => [
  ...ratios,
  ...SAMPLED.map((id) => ({ ...SYMPTOMS[id], id, worse: id === 'quality' ? ('down' as const) : ('up' as const) })),
];

/** Every own ratio is a share. */
export const unitOf = (symptom: string) => SYMPTOMS[symptom as Symptom]?.unit ?? 'share';

/** Before the guards, since the cause is there whether or not a guard mends it. */
export type SymptomReading = { sum: number; total: number };

export function readingOf(figures: Figures | undefined, symptom: string): SymptomReading {
  if (!figures) return { sum: 0, total: 0 };
  if (symptom === 'drift' || symptom === 'quality') return figures[symptom];
  if (symptom === 'unsupported') return { sum: figures.unsupported.count, total: figures.unsupported.total };
  const { countBeforeGuards: sum, total } = ratioIn(figures, symptom);
  return { sum, total };
}

/** Higher is worse, and 0 is nothing to explain. */
export function badness({ sum, total }: SymptomReading, symptom: string, worse: Worse = 'up') {
  if (total === 0) return 0;
  if (symptom === 'quality') return 5 - sum / total;
  return worse === 'down' ? 1 - sum / total : sum / total;
}

/** What is to be explained: the id of a ratio or sampled figure, and which way it moved. */
export type Question = {
  symptom: string;
  worse?: Worse;
  /** For an own ratio, what decides it: the reply's text, what the caller sent, or something else. */
  source?: 'text' | 'caller' | 'other';
};

export const levelOf = (figures: Figures | undefined, { symptom, worse }: Question) =>
  badness(readingOf(figures, symptom), symptom, worse);

export type BundleChange = Pick<Pin, 'kind' | 'id'> & { from?: string; to?: string };
export type Count = { name: string; count: number };

/** How many of a corpus's rows show the symptom themselves. */
export type SymptomInCorpus = { corpus: string; rows: number; showing: number };

export type TriageEvidence = Question & {
  /** The bundle in which the symptom is worst, in the period that was asked about. */
  now?: Figures;
  release: { number: number; replaced: boolean };
  replicas: { host: string; behind: boolean; error?: string }[];
  /** Recent turns that a release served after it had ended. */
  staleTurns: number;
  /** Saved since the release. `shown` is what the saved rows show. */
  unreleased: (Pick<Pin, 'kind' | 'id'> & { shown?: SymptomInCorpus })[];
  /** The corpora whose rows could show this symptom. `before` is what they showed in the release before. */
  corpora: (SymptomInCorpus & { before?: SymptomInCorpus })[];
  /** Whether the prompt's own messages have the emoji, or the ratio's words. Absent for what no text can have. */
  promptShows?: boolean;
  /** Absent for a first release. */
  baseline?: {
    number: number;
    changes: BundleChange[];
    /** Whether it calls the same models, with no less patience. */
    hasSameModels: boolean;
    /** The previous bundle's figures. */
    before?: Figures;
    /** Its turns since this bundle's latest failures began, as on the live arm of a canary. */
    meanwhile: SymptomReading;
    /** This bundle from its release on, oldest first, whatever the period. */
    steps: Figures[];
  };
  /** Among the latest turns. */
  recent: { turns: number; contextCut: number; errors: Count[]; refusals: Count[] };
  models: { model: string; breakerOpen: boolean }[];
};
