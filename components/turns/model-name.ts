import { useMessages } from '../i18n';
import { PRACTICE_MODEL } from '../prompts/starters';
import { turnMessages } from './messages';

/** The practice model is named as what it is, so that nobody takes its replies for a model's. */
export function useModelName() {
  const t = useMessages(turnMessages);
  return (model: string) => (model === PRACTICE_MODEL ? t.practice : model);
}
