import { createContext, use } from 'react';
import { useLocale, useMessages } from '@/components/i18n';
import type { PromptChoices } from '@/components/prompts/choices';
import type { PromptCheckOutput } from '@/components/prompts/draft';
import { faultInWords } from '@/components/prompts/naming';
import { capitalized, itemLabelOf, labelOf } from '@/lib/domain/prompt/labels';
import { formatFieldPath } from '@/lib/domain/schema-faults';
import type { Cursor } from './cursor';
import { hintOf } from './hints';
import { promptFormMessages } from './messages';

export const FormContext = createContext<{ id: unknown; check: PromptCheckOutput; choices: PromptChoices } | undefined>(
  undefined,
);

/** What every part of the form needs: its words, the project's names and the server's verdict. */
export function useForm() {
  const [form, locale, t] = [use(FormContext), useLocale(), useMessages(promptFormMessages)];
  if (!form) throw new Error('A field of the prompt form is outside it');
  return {
    ...form,
    t,
    label: (key: string) => capitalized(labelOf(key)[locale]),
    noun: (key: string) => itemLabelOf(key)[locale],
    hint: ({ path }: Cursor) => hintOf(path)?.[locale],
    /** The first error at this place, or with `within`, anywhere inside it. */
    error({ path }: Cursor, within = false) {
      const shown = formatFieldPath(path);
      const fault = form.check.errors.find(
        (each) => each.path === shown || (within && each.path?.startsWith(`${shown}[`)),
      );
      return fault && faultInWords(fault, locale, 1);
    },
  };
}
