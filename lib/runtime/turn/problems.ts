import { Problem } from '@/lib/domain/problem';

export const noSuchPrompt = (prompt: string, environment: string) =>
  new Problem(404, 'model_not_found', {
    cause: {
      en: `No prompt "${prompt}" is live in ${environment}.`,
      zh: `${environment} 环境中没有已上线的提示词“${prompt}”。`,
    },
    fix: {
      en: 'Release it there, or pass the id of a released prompt as "model" (GET /v1/models lists them).',
      zh: '请先在该环境发布它，或把已发布提示词的 ID 作为“model”传入（GET /v1/models 可列出全部）。',
    },
  });

export const nothingToAnswer = () =>
  new Problem(400, 'no_new_message', {
    cause: { en: 'The request holds no new message to answer.', zh: '请求中没有需要回答的新消息。' },
    fix: {
      en: 'End "messages" with what the customer said, or with the result of a tool call.',
      zh: '请在“messages”末尾放上客户的消息，或工具调用的结果。',
    },
  });

export const clientClosed = () =>
  new Problem(499, 'client_closed', {
    cause: { en: 'The caller hung up before the reply ended.', zh: '调用方在回复结束前断开了连接。' },
  });
