import type { Comparison } from './comparison';
import type { Example } from './finding';
import { spellingOf } from './tokens';

const MOST_EXAMPLES = 3;

/** The replies to each question, however it was spelt. */
export function groupByQuestion({ samples }: Comparison): { keys: string[]; replies: Map<string, number[]> } {
  const keys = samples.map(({ question }) => spellingOf(question.slice(0, 300)));
  const replies = new Map<string, number[]>();
  for (const [reply, key] of keys.entries()) {
    if (!replies.has(key)) replies.set(key, []);
    if (key) replies.get(key)?.push(reply);
  }
  return { keys, replies };
}

export function exampleOf({ liveTotal }: Comparison, replies: (number | undefined)[]): Example {
  const example: Example = {};
  for (const reply of replies) {
    if (reply === undefined) continue;
    if (reply < liveTotal) example.live = reply;
    else example.candidate = reply - liveTotal;
  }
  return example;
}

type Differs = (other: number, reply: number) => boolean;

export type ExamplePicker = ReturnType<typeof examplePicker>;

/** Takes replies that show a change, best first. Beside each goes one that differs, if the other side had its question. */
export function examplePicker(comparison: Comparison) {
  const { samples, liveTotal, partnerOf } = comparison;
  let questions: ReturnType<typeof groupByQuestion> | undefined;
  function othersOf(reply: number): number[] {
    if (partnerOf) return [partnerOf(reply)];
    questions ??= groupByQuestion(comparison);
    const same = questions.replies.get(questions.keys[reply] as string) ?? [];
    return same.filter((other) => other < liveTotal !== reply < liveTotal);
  }
  return (showing: number[], differs: Differs): Example[] => {
    const matches = showing
      .slice(0, partnerOf ? undefined : 200)
      .map((reply) => ({ reply, other: othersOf(reply).find((other) => differs(other, reply)) }));
    const matched = matches.filter(({ other }) => other !== undefined);
    const usable = partnerOf ? matched : [...matched, ...matches.filter(({ other }) => other === undefined)];
    const asked = new Set<string | undefined>();
    const varied = usable.filter(
      ({ reply }) => !asked.has(samples[reply]?.question) && asked.add(samples[reply]?.question),
    );
    const best = [...new Set([...varied, ...usable])].slice(0, MOST_EXAMPLES);
    return best.map(({ reply, other }) => exampleOf(comparison, [reply, other]));
  };
}

/** What every finding about a share of the replies has. Short replies are the easiest examples to read. */
export function countReplies(comparison: Comparison, pick: ExamplePicker, replies: number[], direction: number) {
  const { samples, liveTotal, candidateTotal } = comparison;
  const [having, live] = [new Set(replies), replies.filter((reply) => reply < liveTotal).length];
  const sizeOf = (reply: number) => Math.max(200, samples[reply]?.reply.length ?? 0);
  const showing = replies.filter((reply) => reply >= liveTotal === direction > 0).sort((a, b) => sizeOf(a) - sizeOf(b));
  const examples = pick(showing, (other) => !having.has(other));
  return { live, candidate: replies.length - live, liveTotal, candidateTotal, examples };
}
