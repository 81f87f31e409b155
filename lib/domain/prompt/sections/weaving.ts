import { z } from 'zod';

const Style = z.strictObject({
  emoji_share: z
    .number()
    .min(0)
    .max(1)
    .optional()
    .describe('The share of conversations that may use emoji. If absent, emoji are only measured.'),
});

export const weavingFields = {
  style: Style.optional().describe('How replies look'),
};
