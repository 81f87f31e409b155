import { z } from 'zod';
import { operation } from '@/lib/control/base/operation';
import { readSelection } from '@/lib/control/core/ratios/selection';
import { NEXT_MESSAGE } from '@/lib/domain/observed/blocks';
import { notFound } from '@/lib/domain/problem';
import { draftOf, findGroup, OBSERVED_PROMPT } from './draft';
import { ObservedPrompt, readGroups } from './list';

const YEAR_MINUTES = 366 * 1440;
const OfGroup = z.object({ id: z.string(), environment: z.string().optional() });

export const getObservedPrompt = operation({
  name: 'observed.get',
  summary: "One of an app's own prompts, with its figures over the last year",
  route: 'GET /observed-prompts/{id}',
  permission: 'project:read',
  input: OfGroup,
  output: ObservedPrompt,
  async handler({ id, environment }, context) {
    const [group] = await readGroups(
      context,
      await readSelection(context, { prompt: id, environment, minutes: YEAR_MINUTES }),
    );
    if (!group) throw notFound(OBSERVED_PROMPT, id);
    return group;
  },
});

const Piece = z.object({ text: z.string(), variable: z.string().optional() });

export const getObservedText = operation({
  name: 'observed.text',
  summary: 'What adoption would save: the text with its variables, read from the turns that are still kept',
  route: 'GET /observed-prompts/{id}/text',
  permission: 'conversation:read',
  input: OfGroup,
  output: z.object({
    messages: z.array(z.array(Piece)).describe("Each system message, with the latest call's values"),
    model: z.string(),
    settings: z.record(z.string(), z.unknown()),
    turns: z.int().describe('How many turns were read'),
    cases: z.int(),
  }),
  async handler({ id, environment }, context) {
    const { parts, example, cases, ...draft } = await draftOf(context, await findGroup(context, id, environment));
    const messages: z.infer<typeof Piece>[][] = [[]];
    for (const part of parts) {
      if (typeof part !== 'string') messages.at(-1)?.push({ text: example[part.name] ?? '', variable: part.name });
      else
        for (const [at, text] of part.split(NEXT_MESSAGE).entries()) {
          if (at) messages.push([]);
          if (text) messages.at(-1)?.push({ text });
        }
    }
    return { ...draft, messages, cases: cases.length };
  },
});
