import { z } from 'zod';
import { Name } from '../../name';
import { worded } from '../../parse';
import type { Wording } from '../../wording';
import { Condition, Duration, JsonSchema } from '../languages';

const LONGEST_STEP_MS = 60_000;

/** What providers accept as a tool's name. */
export const ToolName = z.string().refine(
  (name) => /^[\w-]{1,64}$/.test(name),
  worded({
    en: 'Use 1 to 64 of a-z, A-Z, 0-9, _ and -: models accept no other tool names.',
    zh: '只能使用 1 到 64 个英文字母、数字、_ 或 -，模型不接受其他工具名。',
  }),
);

/** A prompt never holds an address, so editing one cannot send a customer's data somewhere new. */
export const WebhookId = Name.refine(
  (id) => !id.includes('://'),
  worded({
    en: 'Name a webhook by its id. An admin sets its address under Settings, Webhooks.',
    zh: '请填写 Webhook 的名称，而不是网址。网址由管理员在“设置 → Webhook”中配置。',
  }),
);

const oneOrMore = <Item extends z.ZodType>(item: Item) =>
  z.preprocess((value) => (Array.isArray(value) ? value : [value]), z.array(item).max(50));

const OncePer = z.string().refine(
  (scope) => /^(turn|conversation|user|args|(args|facts|input)(\.[^.]+)+)$/.test(scope),
  worded({
    en: 'Use turn, conversation, user, args, or a value such as args.order_id or facts.order_id.',
    zh: '请填写 turn、conversation、user、args，或 args.order_id、facts.order_id 这样的取值。',
  }),
);

const Count = z.int().min(1).optional();
const Limits = z.strictObject({
  every: Duration.optional().describe('The shortest time between two runs for one customer, such as 60s'),
  per_minute: Count.describe('Runs for one customer in any minute'),
  per_hour: Count.describe('Runs for one customer in any hour'),
  per_day: Count.describe('Runs for one customer in any 24 hours'),
  total_per_day: Count.describe('Runs for all customers together in any 24 hours'),
  alert_at: Count.describe('Raise an alert once it has run this often in 24 hours, for all customers together'),
});

const Title = z.string().min(1).max(100).optional().describe('What staff see in the inbox, in any language');

const performer = {
  webhook: WebhookId.optional().describe('The id of the webhook that Reins calls'),
  plugin: Name.optional().describe('The id of the plugin that has an action of this name'),
  idempotent: z.boolean().optional().describe('Running it twice does no harm, so it may be repeated and retried'),
  timeout: Duration.refine(
    (ms) => ms > 0 && ms <= LONGEST_STEP_MS,
    worded({ en: 'Use at most 60s.', zh: '最长为 60s。' }),
  )
    .optional()
    .describe('The longest wait for the webhook: 15s by default, and at most 60s'),
};

const ActionStep = z
  .strictObject({ name: ToolName.describe('Later steps get its result under this name'), title: Title, ...performer })
  .refine(
    ({ webhook, plugin }) => !webhook !== !plugin,
    worded({ en: 'A step needs either a webhook or a plugin.', zh: '每个步骤需要 webhook 或 plugin 中的一个。' }),
  );

const namedOnce = (items: { name: string }[], context: z.RefinementCtx) => {
  for (const [index, { name }] of items.entries()) {
    if (items.findIndex((item) => item.name === name) === index) continue;
    const message = worded({ en: `"${name}" is used twice.`, zh: `“${name}”重复了。` });
    context.addIssue({ code: 'custom', path: [index, 'name'], ...message });
  }
};

const at = (field: string, wording: Wording) => ({ ...worded(wording), path: [field] });

const Action = z
  .strictObject({
    name: ToolName.describe("The tool's name, as the model sees it"),
    title: Title,
    description: z.string().optional().describe('When the model should ask for it. The model judges intent.'),
    parameters: JsonSchema.optional().describe('A JSON Schema for its arguments'),
    when: oneOrMore(Condition).default([]).describe('Facts that must all hold: CEL over facts, input, user and args'),
    once_per: oneOrMore(OncePer)
      .refine(
        (scopes) => scopes.length === 1 || !scopes.includes('turn'),
        worded({
          en: 'turn lets it run again on every turn, so it cannot be combined. Remove it or the others.',
          zh: 'turn 表示每一轮都可以再次执行，不能与其他范围同时使用。请去掉它或其他范围。',
        }),
      )
      .default([])
      .describe(
        'conversation, user, args, a value such as args.order_id, or a list of these. If absent, once for the same arguments in a conversation; turn lets it repeat.',
      ),
    limits: Limits.default({}).describe('Throttles, daily caps and alerts'),
    confirm: z.boolean().default(false).describe('A person must confirm it in the inbox before it runs'),
    ...performer,
    steps: z.array(ActionStep).min(1).max(20).superRefine(namedOnce).optional().describe('Several steps, run in order'),
  })
  .refine(
    ({ webhook, plugin, steps }) => [webhook, plugin, steps].filter(Boolean).length < 2,
    worded({ en: 'Use only one of webhook, plugin and steps.', zh: 'webhook、plugin 和 steps 只能选用一个。' }),
  )
  .refine(
    ({ confirm, webhook, plugin, steps }) => !confirm || Boolean(webhook ?? plugin ?? steps),
    at('confirm', {
      en: 'The reply has ended by the time a person confirms, so Reins must run the action. Add a webhook, a plugin or steps.',
      zh: '人工确认时回复已经结束，只能由 Reins 执行动作。请添加 webhook、plugin 或 steps。',
    }),
  )
  .transform(({ webhook, plugin, idempotent = false, timeout = 15_000, steps, ...action }) => {
    const listed: z.output<typeof ActionStep>[] =
      steps ?? (webhook || plugin ? [{ name: action.name, title: action.title, webhook, plugin }] : []);
    return {
      ...action,
      idempotent: listed.length ? listed.every((step) => step.idempotent ?? idempotent) : idempotent,
      /** With none, the action is the caller's to run. */
      steps: listed.map((step) => ({
        ...step,
        idempotent: step.idempotent ?? idempotent,
        timeout: step.timeout ?? timeout,
      })),
    };
  });
export type Action = z.output<typeof Action>;
export type ActionStep = Action['steps'][number];

export const actionsFields = {
  actions: z
    .array(Action)
    .max(128)
    .superRefine(namedOnce)
    .default([])
    .describe('What the model may ask for. They are offered to it as tools.'),
};
