export const EXAMPLE_PLUGIN_SOURCE = `export const manifest = {
  description: 'Answers /hours, and signs each reply.',
  permissions: ['messages:read', 'reply:write'],
};

export const commands = {
  hours: () => ({ reply: '9:00 - 21:00' }),
};

export function afterModel({ reply, settings }) {
  if (settings.signature) return { reply: reply + '\\n' + settings.signature };
}
`;
