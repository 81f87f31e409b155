import type { Wording } from '../wording';
import { checkExamples, checkPromptLayer, checkServing } from './bundle-layers';
import { Layer, levelOf, type TriageEvidence } from './evidence';
import { type TriageFinding, TriageVerdict } from './finding';
import { checkActionGate, checkContext, checkModelLayer, checkStream } from './turn-layers';

const CHECKS: Record<Layer, (evidence: TriageEvidence) => Iterable<TriageFinding>> = {
  serving: checkServing,
  examples: checkExamples,
  prompt: checkPromptLayer,
  context: checkContext,
  stream: checkStream,
  gate: checkActionGate,
  model: checkModelLayer,
};

export const LAYERS: Record<Layer, { name: Wording; question: Wording }> = {
  serving: {
    name: { en: 'What is served', zh: '线上版本' },
    question: { en: 'Is the released bundle really what is served?', zh: '线上提供的，真的是已发布的版本包吗？' },
  },
  examples: {
    name: { en: 'The examples', zh: '示例' },
    question: { en: 'Do the examples show this behaviour?', zh: '示例里有没有这种行为？' },
  },
  prompt: {
    name: { en: 'The prompt', zh: '提示词' },
    question: { en: 'Did the prompt change?', zh: '提示词改过吗？' },
  },
  context: {
    name: { en: 'The context', zh: '上下文' },
    question: { en: 'Is the context clean?', zh: '上下文干净吗？' },
  },
  stream: {
    name: { en: 'The stream', zh: '流式输出' },
    question: { en: 'Did the stream misbehave?', zh: '流式输出有异常吗？' },
  },
  gate: {
    name: { en: 'The gates', zh: '动作把关' },
    question: { en: 'Did a gate refuse something?', zh: '有动作或回复被拦下吗？' },
  },
  model: { name: { en: 'The model', zh: '模型' }, question: { en: 'Is it the model?', zh: '是模型的问题吗？' } },
};

type TriageStep = { layer: Layer; verdict: TriageVerdict; evidence: Wording[]; fix?: Wording };

/**
 * The first layer that is a cause, or else the first that may be. Where the symptom was not seen, only a fault in
 * what is served is named.
 */
export function judgeLayers(
  evidence: Pick<TriageEvidence, 'symptom' | 'worse' | 'now'>,
  layers: [Layer, TriageFinding[]][],
): { layer: Layer | null; steps: TriageStep[] } {
  const isSeen = levelOf(evidence.now, evidence) > 0;
  const asked = layers.filter(([, findings]) => findings.length > 0);
  const steps = asked.map(([layer, findings]): TriageStep => {
    const [worst] = TriageVerdict.options.flatMap((verdict) =>
      findings.filter((finding) => finding.verdict === verdict),
    );
    const verdict = worst && (isSeen || (layer === 'serving' && worst.verdict === 'cause')) ? worst.verdict : 'clear';
    return {
      layer,
      verdict,
      evidence: findings.map(({ text }) => text),
      fix: verdict === 'clear' ? undefined : worst?.fix,
    };
  });
  const named = steps.find(({ verdict }) => verdict === 'cause') ?? steps.find(({ verdict }) => verdict === 'possible');
  // The model is "what is left" only when nothing else is.
  const last = steps.at(-1) as TriageStep;
  if (last !== named && last.verdict === 'possible') Object.assign(last, { verdict: 'clear', fix: undefined });
  return { layer: named?.layer ?? null, steps };
}

export const triage = (evidence: TriageEvidence) =>
  judgeLayers(
    evidence,
    Layer.options.map((layer) => [layer, [...CHECKS[layer](evidence)]]),
  );
