import { z } from 'zod';

/** The id that a person gives a prompt, a corpus or the like. Any script, and slashes too. */
export const Name = z
  .string()
  .min(1)
  .max(120)
  .regex(/^(?!\.+$)[^\s\p{Cc}\p{Cs}](?:[^\p{Cc}\p{Cs}]*[^\s\p{Cc}\p{Cs}])?$/u);
