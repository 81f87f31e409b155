import { z } from 'zod';

export const Excerpt = z.object({
  text: z.string().describe('Of a long text, the part around the first mark'),
  marks: z.array(z.object({ start: z.int(), end: z.int() })).describe('What to highlight, in UTF-16 code units'),
});
export type Excerpt = z.infer<typeof Excerpt>;

const QuotedReply = Excerpt.extend({
  question: z.string(),
  row: z.int().optional().describe("The number of its case's row"),
  requestId: z.string().optional().describe('The real turn that asked the question'),
});

const Examples = z.array(z.object({ live: QuotedReply.optional(), candidate: QuotedReply.optional() }));
export type Examples = z.infer<typeof Examples>;

export const Carrier = z.object({
  kind: z.enum(['examples', 'knowledge', 'prompt']),
  id: z.string().describe('Of the corpus or the prompt'),
  side: z
    .enum(['live', 'candidate'])
    .describe('The side whose version was searched: the one that says the phrase more'),
  count: z.int().describe('Its rows or lines that carry the phrase'),
  rowIds: z.array(z.string()).describe('The first 50 of those rows'),
  first: z.array(Excerpt.extend({ row: z.int().optional(), rowId: z.string().optional() })),
});
export type Carrier = z.infer<typeof Carrier>;

export const Caution = z
  .enum(['personal_data', 'one_customer'])
  .describe("Why the phrase may be a customer's own. Every member can read a ratio's words.");
export type Caution = z.infer<typeof Caution>;

const RatioOffer = z.object({
  id: z.string().describe('Of the ratio that watches it, or else one that is free'),
  watched: z.boolean(),
  caution: Caution.optional(),
  definition: z
    .object({
      name: z.object({ en: z.string(), zh: z.string() }),
      prompts: z.array(z.string()),
      worse: z.enum(['up', 'down']),
      words: z.array(z.string()).optional(),
      when: z.string().optional(),
    })
    .describe('For PUT /ratio-definitions/{id}'),
});
export type RatioOffer = z.infer<typeof RatioOffer>;

const Figure = z.object({
  subject: z.string(),
  from: z.string(),
  to: z.string(),
  pairs: z.int().describe('The questions whose two replies show it'),
  explained: z.boolean().optional().describe("Whether the release's own edits hold the change"),
  sentence: z.string(),
  examples: Examples,
});

const Count = z.number().describe('Replies that show it. For length, the typical length in characters.');

export const BehaviourChange = z.object({
  kind: z.enum(['phrase', 'length', 'format', 'figure']),
  text: z.string().describe('The phrase, the name of the format, "longer" or "shorter", or the figures'),
  live: Count,
  candidate: Count,
  liveTotal: z.int(),
  candidateTotal: z.int(),
  sentence: z.string(),
  guards: z
    .enum(['hidden', 'caused'])
    .optional()
    .describe('It shows only before the guards, which hide it from customers, or only after them'),
  examples: Examples,
  figures: z.array(Figure),
  omitted: z.int().optional().describe('Changed figures that the list has no room for'),
  carriers: z.array(Carrier).describe('The corpora and prompts that carry the phrase'),
  ratio: RatioOffer.optional().describe('A ratio that would watch it. Changed figures have none.'),
});

export const BehaviourChanges = z.object({
  items: z.array(BehaviourChange).describe('The strongest first'),
  liveTotal: z.int().describe('Replies compared'),
  candidateTotal: z.int(),
  tooFew: z.boolean().describe('There are too few for an empty list to mean much'),
  realLeftOut: z.boolean().describe('Real conversations counted only towards length and format'),
  withheld: z.int().describe('Findings that are missing for that reason'),
});
