import { z } from 'zod';
import { worded } from '@/lib/domain/parse';

/** Projects and environments are named in paths, keys and shell commands. */
export const Slug = z.string().refine(
  (id) => /^[a-z0-9][a-z0-9-]{0,39}$/.test(id),
  worded({
    en: 'Use up to 40 lower-case letters, digits and hyphens.',
    zh: '请使用小写字母、数字和连字符，最多 40 个。',
  }),
);
