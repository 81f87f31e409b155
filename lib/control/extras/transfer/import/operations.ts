import type { Note } from '@/lib/adapters/transfer/reading/imported';
import { operation } from '@/lib/control/base/operation';
import { Problem } from '@/lib/domain/problem';
import { runImport } from './run';
import { ImportRequest, ImportResult } from './views';

const FAULTS_SHOWN = 100;

function nothingToImport(notes: Note[]) {
  const refused = notes.filter(({ kind }) => kind === 'refused');
  const reasons = (refused.length ? refused : notes).slice(0, FAULTS_SHOWN);
  const [first] = reasons;
  const place = [first?.file, first?.line, first?.column].filter(Boolean).join(':');
  return new Problem(422, 'import_refused', {
    cause: first
      ? { en: `${place}: ${first.message.en}`, zh: `${place}：${first.message.zh}` }
      : { en: 'The upload holds no prompts.', zh: '上传的内容中没有提示词。' },
    fix: { en: 'Nothing was saved.', zh: '没有保存任何内容。' },
    errors: reasons.map(({ file, line, column, message }) => ({ path: file, line, column, message })),
  });
}

export const importIntoProject = operation({
  name: 'imports.create',
  summary: "Import prompts, with their history and cases, from other tools' files. Lists what is not carried over.",
  route: 'POST /imports',
  permission: 'prompt:write',
  input: ImportRequest,
  output: ImportResult,
  async handler({ file, ...options }, { offload, project, actor, locale }) {
    const { preview } = options;
    const uploaded = await Promise.all(
      [file].flat().map(async (one) => ({ path: one.name, bytes: new Uint8Array(await one.arrayBuffer()) })),
    );
    const { files, items, notes } = await offload(runImport, { ...options, files: uploaded, project, actor });
    if (!items.length && !preview) throw nothingToImport(notes);
    return {
      preview,
      files,
      items: preview ? items : items.map((item) => ({ ...item, source: undefined })),
      notes: notes.map((note) => ({ ...note, message: note.message[locale] })),
    };
  },
});
