import { z } from 'zod';
import type { Figures } from '../metrics/tally';
import { RATIOS, type RatioUnit } from '../ratio/descriptions';
import { RatioName } from '../ratio/ratio';
import type { Pin } from '../release/changes';
import type { Wording } from '../wording';

/** In the order in which they are asked. The model comes last, since it is blamed first and is seldom at fault. */
export const Layer = z.enum(['serving', 'examples', 'prompt', 'context', 'stream', 'gate', 'model']);
export type Layer = z.infer<typeof Layer>;

/** What moved: a ratio, or a figure that is measured on a sample. */
export const Symptom = z.enum([...RatioName.options, 'drift', 'unsupported', 'quality']);
export type Symptom = z.infer<typeof Symptom>;

export const SYMPTOMS: Record<Symptom, { name: Wording; meaning: Wording; unit: RatioUnit | 'distance' | 'score' }> = {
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

/** Before the guards, since the cause is there whether or not a guard mends it. */
export type SymptomReading = { sum: number; total: number };

export function readingOf(figures: Figures | undefined, symptom: Symptom): SymptomReading {
  if (!figures) return { sum: 0, total: 0 };
  if (symptom === 'drift' || symptom === 'quality') return figures[symptom];
  if (symptom === 'unsupported') return { sum: figures.unsupported.count, total: figures.unsupported.total };
  return { sum: figures.ratios[symptom].countBeforeGuards, total: figures.ratios[symptom].total };
}

/** Higher is worse, and 0 is nothing to explain. */
export const badness = ({ sum, total }: SymptomReading, symptom: Symptom) =>
  total === 0 ? 0 : symptom === 'quality' ? 5 - sum / total : sum / total;

export type BundleChange = Pick<Pin, 'kind' | 'id'> & { from?: string; to?: string };
export type Count = { name: string; count: number };

/** How many of a corpus's rows show the symptom themselves. */
export type SymptomInCorpus = { corpus: string; rows: number; showing: number };

export type TriageEvidence = {
  symptom: Symptom;
  /** The bundle in which the symptom is worst, in the period that was asked about. */
  now?: Figures;
  release: { number: number; replaced: boolean };
  replicas: { host: string; behind: boolean; error?: string }[];
  /** Recent turns that a release served after it had ended. */
  staleTurns: number;
  /** Saved since the release. `shown` is what the saved rows show. */
  unreleased: (Pick<Pin, 'kind' | 'id'> & { shown?: SymptomInCorpus })[];
  /** The corpora whose rows could show this symptom. */
  corpora: SymptomInCorpus[];
  promptHasEmoji: boolean;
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
