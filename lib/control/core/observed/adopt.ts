import { z } from 'zod';
import { requirePermission } from '@/lib/control/base/access/authorize';
import { type Context, operation } from '@/lib/control/base/operation';
import { createCorpus } from '@/lib/control/core/corpora/operations';
import { editCorpusRows } from '@/lib/control/core/corpora/row-operations';
import { savePrompt } from '@/lib/control/core/prompts/save';
import { Name } from '@/lib/domain/name';
import { isObservedPrompt, promptWording } from '@/lib/domain/observed/ids';
import { promptFileOf } from '@/lib/domain/observed/prompt-file';
import { variablesIn } from '@/lib/domain/observed/template';
import { Problem } from '@/lib/domain/problem';
import { splitModelName } from '@/lib/domain/prompt/sections/model';
import { SPANS } from '@/lib/domain/ratio/rollups';
import { draftOf, findGroup } from './draft';

const ANOTHER_NAME = {
  en: 'Choose another name, such as what the prompt is for.',
  zh: '请换一个名称，例如这条提示词的用途。',
};

const nameTaken = (id: string) =>
  new Problem(409, 'name_taken', {
    cause: { en: `There is already a prompt "${id}".`, zh: `已经有名为“${id}”的提示词。` },
    fix: ANOTHER_NAME,
  });

/** A prompt's id is never passed through, so one named after a model would turn that model's calls away. */
async function requireFreeName({ db, project }: Context, id: string) {
  if (isObservedPrompt(id) || (await db.prompt.count({ where: { project, id } }))) throw nameTaken(id);
  const called = await db.rollup.groupBy({ by: ['model'], where: { project, bundle: '', minutes: SPANS.at(-1) } });
  const listed = await db.key.count({ where: { project, models: { has: id } } });
  if (listed || called.some(({ model }) => splitModelName(model).model === id))
    throw new Problem(409, 'name_is_a_model', {
      cause: {
        en: `An app calls the model "${id}" through Reins. With a prompt of that name, those calls would be refused.`,
        zh: `有应用正通过 Reins 调用模型“${id}”。如果提示词也叫这个名字，这些调用会被拒绝。`,
      },
      fix: ANOTHER_NAME,
    });
}

async function freeCorpusName({ db, project }: Context, prompt: string) {
  const base = `${[...prompt].slice(0, 50).join('')}-cases`;
  for (let count = 1; ; count++) {
    const id = count > 1 ? `${base}-${count}` : base;
    if (!(await db.corpus.count({ where: { project, id } }))) return id;
  }
}

export const adoptObservedPrompt = operation({
  name: 'observed.adopt',
  summary:
    "Save an app's own prompt as a prompt, with its values as variables and cases from its turns. It releases nothing.",
  route: 'POST /observed-prompts/{id}/adoption',
  permission: 'prompt:write',
  input: z.object({ id: z.string(), prompt: Name.describe('The id of the new prompt') }),
  output: z.object({
    prompt: z.string(),
    revision: z.int(),
    variables: z.array(z.string()).describe('What the app now sends in `reins.input`'),
    cases: z.string().nullable().describe('The new corpus of cases'),
  }),
  async handler({ id, prompt }, context) {
    const { db, project, actor, locale } = context;
    requirePermission(actor, 'conversation:read');
    requirePermission(actor, 'corpus:write');
    const group = await findGroup(context, id);
    await requireFreeName(context, prompt);
    const { cases: rows, ...draft } = await draftOf(context, group);
    const cases = rows.length ? await freeCorpusName(context, prompt) : undefined;
    const { en, zh } = promptWording(id);
    const note = { en: `Adopted from ${en}`, zh: `接管自${zh}` }[locale];

    // The prompt comes first: of two who choose one name, the second then leaves nothing behind.
    const source = promptFileOf({ ...draft, id: prompt, cases });
    const { revision } = await savePrompt(context, { id: prompt, source, note }).catch((error) => {
      throw error instanceof Problem && error.code === 'stale_revision' ? nameTaken(prompt) : error;
    });
    await db.observedPrompt.updateMany({
      where: { project, number: group.number },
      data: { adoptedAs: prompt, adoptedRevision: revision },
    });
    if (cases) {
      await createCorpus.handler({ id: cases, kind: 'cases' }, context);
      await editCorpusRows.handler({ id: cases, add: rows, update: [], remove: [], note }, context);
    }
    return { prompt, revision, variables: variablesIn(draft.parts), cases: cases ?? null };
  },
});
