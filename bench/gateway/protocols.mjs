const deltaOf = (event) => JSON.parse(event.slice(5)).choices[0]?.delta.content ?? '';

function chatText(raw, stream) {
  if (!stream) return JSON.parse(raw).choices[0].message.content;
  const events = raw.trimEnd().split('\n\n');
  return events.pop() === 'data: [DONE]' && events.map(deltaOf).join('');
}

/** How each protocol asks what a chat request asks, and where its reply's text is. Only chat reads a stream. */
export const PROTOCOLS = {
  chat: {
    path: '/v1/chat/completions',
    bodyOf: ({ system, messages, ...rest }) => ({
      ...rest,
      messages: system ? [{ role: 'system', content: system }, ...messages] : messages,
    }),
    textOf: chatText,
  },
  responses: {
    path: '/v1/responses',
    bodyOf: ({ system, messages, ...rest }) => ({ ...rest, instructions: system, input: messages }),
    textOf: (raw) => JSON.parse(raw).output[0].content[0].text,
  },
  messages: {
    path: '/v1/messages',
    bodyOf: ({ user, ...rest }) => ({ ...rest, max_tokens: 1024, metadata: { user_id: user } }),
    textOf: (raw) => JSON.parse(raw).content[0].text,
  },
};
