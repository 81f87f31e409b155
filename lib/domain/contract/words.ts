import { z } from 'zod';
import { canBeListed } from '../detectors/words/fold';
import { worded } from '../parse';

/** YAML reads a bare 110 as a number, and it is a fine word. */
const Word = z
  .union([z.string().max(200), z.number()])
  .transform(String)
  .refine(canBeListed, worded({ en: 'A word cannot be empty.', zh: '词语不能为空。' }));

export const Words = z.array(Word).max(50_000);
