import { z } from 'zod';
import { worded } from '../parse';

export const Email = z
  .string()
  .trim()
  .toLowerCase()
  .pipe(z.email({ pattern: z.regexes.unicodeEmail }).max(254));
export const PersonName = z.string().trim().min(1).max(100);
export const Password = z
  .string()
  .max(256)
  .refine((text) => text.length >= 8, worded({ en: 'Use at least 8 characters.', zh: '请至少使用 8 个字符。' }));
