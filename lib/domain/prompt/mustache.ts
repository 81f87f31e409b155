import { Problem } from '../problem';
import type { TemplatePart } from './languages/flat-template';
import type { Prompt } from './schema';

/** Mustache reads a dot as a path, and a leading sign as a kind of tag. */
const PLAIN_NAME = /^(?![#^/>&=!\s])[^.{}]+(?<!\s)$/;

function write(part: TemplatePart, next?: TemplatePart): string | undefined {
  if (typeof part !== 'string')
    return part.root === 'input' && PLAIN_NAME.test(part.name) ? `{{${part.name}}}` : undefined;
  return part.includes('{{') || (next && part.endsWith('{')) ? undefined : part;
}

const needsLiquid = (id: string, message: number) =>
  new Problem(422, 'needs_liquid', {
    cause: {
      en: `Message ${message} of "${id}" uses more than plain {{ input.name }} values, and Langfuse's SDKs cannot fill in tags, filters or nested paths.`,
      zh: `“${id}”的第 ${message} 条消息不只用了 {{ input.name }} 这样的简单变量，而 Langfuse 的 SDK 无法处理标签、过滤器或嵌套路径。`,
    },
    fix: {
      en: 'Use the Reins SDK or POST /v1/render for this prompt.',
      zh: '这个提示词请改用 Reins SDK 或 POST /v1/render。',
    },
  });

/** The prompt's messages with `{{ input.city }}` as `{{city}}`, for a client that fills them in itself. */
export const mustacheMessages = ({ id, messages }: Prompt) =>
  messages.map(({ role, content }, index) => {
    const written = content.flat()?.map((part, at, parts) => write(part, parts[at + 1]));
    if (!written || written.includes(undefined)) throw needsLiquid(id, index + 1);
    return { role, content: written.join('') };
  });
