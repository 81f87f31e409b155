import type { Question, TriageEvidence } from './evidence';
import { findingOf } from './finding';
import { checkPromptText } from './shown';
import { judgeLayers } from './triage';
import { checkCaller, checkModelLayer, checkStream } from './turn-layers';

/** `isNew` says that the app began to send this prompt within the period, and sent others before. */
export type AppEvidence = Question &
  Pick<TriageEvidence, 'now' | 'recent' | 'models' | 'promptShows'> & { isNew: boolean };

const ADOPT = {
  en: "The app's calls pass through unguarded. Adopt its prompt to give it guards, a fallback model and releases.",
  zh: '应用的调用是直通的，不经过任何防护。接管这条提示词后，才能为它配置防护、备用模型和发布。',
};

const CHECK_PROVIDER = {
  en: "Check the provider's status, and read the error in one of the turns. An adopted prompt can have a fallback model.",
  zh: '请检查模型服务的状态，并打开一个轮次查看报错。接管后的提示词可以配置备用模型。',
};

const checkAppPrompt = ({ isNew }: AppEvidence) =>
  isNew
    ? findingOf(
        'possible',
        'The app began to send this prompt within this period.',
        '应用是在这段时间内开始发送这条提示词的。',
        {
          en: "If the app's prompt was edited, compare it with the earlier one on the Prompts page.",
          zh: '如果应用改过提示词，请在“提示词”页与之前的那条对比。',
        },
      )
    : findingOf(
        'clear',
        'The app has sent the same prompt throughout, apart from its values.',
        '除了填入的值，应用发送的提示词一直没有变。',
      );

/** A call that is passed through has no release, examples or gates, which leaves fewer layers. */
export const triageAppPrompt = (evidence: AppEvidence) =>
  judgeLayers(evidence, [
    ['prompt', [checkAppPrompt(evidence), ...checkPromptText(evidence)]],
    ['context', [...checkCaller(evidence)]],
    ['stream', checkStream(evidence)],
    [
      'model',
      [...checkModelLayer(evidence)].map((finding) => ({
        ...finding,
        fix: finding.verdict === 'cause' ? CHECK_PROVIDER : ADOPT,
      })),
    ],
  ]);
