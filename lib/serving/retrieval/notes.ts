/** What "Try a question" says when meaning counts less than it should. */
export const EMBEDDING_NOTES = {
  silent: (model: string) => ({
    en: `The model ${model} did not answer in time.`,
    zh: `模型 ${model} 响应超时。`,
  }),
  stalled: (model: string) => ({
    en: `Embedding the rows with ${model} has stopped making progress, and is being tried again. Check the provider's rate limit and the server's log.`,
    zh: `用 ${model} 计算语料向量已停滞，正在重试。请检查模型服务的限流和服务器日志。`,
  }),
  changed: (model: string) => ({
    en: `${model} is no longer the model that embedded these rows. Give the new model a name of its own in the prompt.`,
    zh: `${model} 已不是当初计算这些行的模型。请在提示词中为新模型换一个名称。`,
  }),
  language: (model: string) => ({
    en: `${model} does not understand the language of this question or of some rows, so there words decide. Choose a multilingual model.`,
    zh: `${model} 不懂这个问题或部分语料的语言，这部分以字面匹配为准。请换用多语言模型。`,
  }),
  questionRefused: (model: string) => ({
    en: `${model} refused this question. Try other words.`,
    zh: `${model} 拒绝了这个问题。请换一种问法。`,
  }),
  refused: (model: string, count: number) => ({
    en: `${model} refused ${count} of the texts, which match by their words alone. Reword them to try again.`,
    zh: `${model} 拒绝了其中 ${count} 条文本，它们只按字面匹配。改写后会重新尝试。`,
  }),
};
