import { isDeepStrictEqual } from 'node:util';
import { environmentFilter } from '@/lib/control/base/access/authorize';
import type { Context } from '@/lib/control/base/operation';
import { casesFrom } from '@/lib/domain/observed/cases';
import { isObservedPrompt, numberOfObserved, promptWording } from '@/lib/domain/observed/ids';
import { deriveTemplate, valuesIn } from '@/lib/domain/observed/template';
import { notFound, Problem } from '@/lib/domain/problem';
import { task } from '@/lib/serving/platform/background';
import { type GroupName, readSamples, type SampledCall } from './samples';

export const OBSERVED_PROMPT = { en: 'observed prompt', zh: '应用提示词' };

/** A setting that the app has changed for good shows in this many calls. */
const LATEST_CALLS = 10;
/** A quarter of a prompt's default timeout. */
const SLOW_MS = 15_000;

/** The model that answers most, and the settings that it always gets. One that varies stays with the app. */
function modelUseOf(samples: SampledCall[]) {
  const answered = samples.filter(({ error }) => !error);
  const calls = (answered.length ? answered : samples).slice(0, LATEST_CALLS);
  const callsOf = (model: string) => calls.filter((call) => call.model === model);
  const [model = ''] = calls.map((call) => call.model).sort((a, b) => callsOf(b).length - callsOf(a).length);
  const settings = Object.entries(callsOf(model)[0]?.app.settings ?? {}).filter(([name, value]) =>
    callsOf(model).every(({ app }) => isDeepStrictEqual(app.settings[name], value)),
  );
  return {
    model,
    settings: Object.fromEntries(settings),
    isSlow: samples.some(({ latencyMs }) => latencyMs > SLOW_MS),
  };
}

/** All that adoption would save, worked out from the group's traces. Nothing, if none has its words any more. */
export const draftAdoption = task({
  name: 'observed.draft',
  async run(group: GroupName, db) {
    const samples = await readSamples(db, group);
    if (!samples.length) return;
    const parts = deriveTemplate(samples);
    const turns = samples.map((sample) => ({ ...sample, values: valuesIn(parts, sample.text) }));
    return {
      parts,
      example: turns[0]?.values ?? {},
      turns: turns.length,
      cases: casesFrom(turns),
      ...modelUseOf(samples),
    };
  },
});

/** A group of calls with one system prompt, with this replica's latest turns written. */
export async function findGroup(context: Context, id: string, named?: string) {
  const { db, project, ports } = context;
  const environment = await environmentFilter(context, named);
  await ports.recorder.flush?.();
  const number = numberOfObserved(id);
  if (number === undefined && isObservedPrompt(id))
    throw new Problem(409, 'nothing_to_adopt', {
      cause: {
        en: `"${promptWording(id).en}" is not one system prompt, so it has no text to show or adopt.`,
        zh: `“${promptWording(id).zh}”不是同一条系统提示词，没有可以查看或接管的内容。`,
      },
    });
  const where = { project, number };
  const row = number && (await db.observedPrompt.findFirst({ where, omit: { tokens: true, spans: true } }));
  if (!row) throw notFound(OBSERVED_PROMPT, id);
  return { ...row, id, environment };
}

export const noWordsLeft = () =>
  new Problem(409, 'no_turns_kept', {
    cause: {
      en: 'No turn of this prompt still has its text. They have expired, were erased, or are over 1 MB.',
      zh: '这条提示词的对话轮次都已没有原文：可能已过期、被删除，或超过了 1 MB。',
    },
    fix: { en: 'Let the app make a few calls, and try again.', zh: '请让应用再调用几次，然后重试。' },
  });

export async function draftOf({ offload }: Context, { project, id, environment }: GroupName) {
  const draft = await offload(draftAdoption, { project, id, environment });
  if (!draft) throw noWordsLeft();
  return draft;
}
