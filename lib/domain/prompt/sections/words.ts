import { z } from 'zod';
import { canBeListed } from '../../detectors/words/fold';
import { worded } from '../../parse';

const Word = z
  .string()
  .max(200)
  .refine(canBeListed, worded({ en: 'A word cannot be empty.', zh: '词语不能为空。' }));

export const Words = z.array(Word).max(50_000);
