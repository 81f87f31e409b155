import { z } from 'zod';
import { Name } from '../../name';
import { worded } from '../../parse';
import { Condition, Duration, Template } from '../languages';

const Style = z.strictObject({
  emoji_share: z
    .number()
    .min(0)
    .max(1)
    .optional()
    .describe('The share of conversations that may use emoji. If absent, emoji are only measured.'),
});

function isTimeZone(timeZone: string) {
  try {
    return Boolean(new Intl.DateTimeFormat('en', { timeZone }));
  } catch {
    return false;
  }
}

const upTo = (ms: number, most: string) =>
  Duration.refine((given) => given <= ms, worded({ en: `At most ${most}`, zh: `最长 ${most}` }));

const Defaults = z.record(z.string(), z.json());

const UserContext = z.strictObject({
  lookup: Name.optional().describe('The webhook, set up by an admin, whose JSON answer becomes user.*'),
  timeout: upTo(10_000, '10s').default(500).describe('After this, the turn goes on with the defaults'),
  cache: upTo(86_400_000, '1d').default(300_000).describe('How long an answer is reused'),
  feedback: z.boolean().default(false).describe("Puts the user's latest ratings and comments in user.feedback"),
  defaults: Defaults.optional().describe('Used for a value of user.* that is missing or over the budget'),
});

const Budget = z.strictObject({
  values: z.int().min(0).max(200).default(5).describe('How many values the templates may read'),
  characters: z.int().min(1).max(100_000).default(500).describe('The longest value'),
});

const Context = z.strictObject({
  timezone: z
    .string()
    .refine(isTimeZone, worded({ en: 'Name a zone such as Asia/Shanghai', zh: '请填写时区名，例如 Asia/Shanghai' }))
    .default('UTC')
    .describe('The zone of context.time, date, hour and weekday'),
  user: UserContext.optional().describe('What is known about the user'),
  defaults: Defaults.optional().describe('Used for a value of context.* that is missing or over the budget'),
  budget: Budget.prefault({}).describe('A cap on looked-up and pushed values in the prompt'),
});

export const DEFAULT_CONTEXT = Context.parse({});

const Constraint = z.strictObject({
  when: Condition.optional().describe('CEL. Without it, the constraint always applies.'),
  text: Template.describe('What the model is told'),
});

const Empathy = z.preprocess(
  (value) => (typeof value === 'string' ? { phrase: value } : value === true ? {} : value || undefined),
  z
    .strictObject({
      phrase: z
        .string()
        .min(1)
        .max(500)
        .optional()
        .describe('The words to open with. By default the model finds its own.'),
      when: Condition.optional().describe("CEL. By default, when the customer's words show anger or distress."),
    })
    .optional(),
);

export const weavingFields = {
  style: Style.optional().describe('How replies look'),
  context: Context.optional().describe('What templates and conditions can read as user and context'),
  constraints: z.array(Constraint).max(100).optional().describe('Instructions that apply on a condition'),
  empathy: Empathy.optional().describe('Opens the reply with a kind word when the customer is upset'),
  fallback_reply: z
    .string()
    .min(1)
    .max(8000)
    .optional()
    .describe('What the customer is told when every model fails. Without it, the caller gets an error.'),
};
