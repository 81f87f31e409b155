import { useMessages } from '../i18n';
import { messages } from '../playground/messages';
import { PRACTICE_MODEL } from '../prompts/starters';

/** The practice model is named as what it is, so that nobody takes its replies for a model's. */
export function useModelName() {
  const t = useMessages(messages);
  return (model: string) => (model === PRACTICE_MODEL ? t.practice : model);
}
