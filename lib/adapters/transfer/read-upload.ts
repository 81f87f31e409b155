import { dotprompt } from './formats/dotprompt';
import { langchain } from './formats/langchain';
import { langfuse } from './formats/langfuse';
import { openai } from './formats/openai';
import { promptfoo } from './formats/promptfoo';
import { prompty } from './formats/prompty';
import { reins } from './formats/reins';
import { spreadsheet } from './formats/spreadsheet';
import { FORMAT_NAMES, type FormatName } from './names';
import { type Format, type Imported, mergeContents, type Note } from './reading/imported';
import { noteOfError } from './reading/importer';
import { type ImportModels, type SourceFile, Upload } from './reading/upload';

const FORMATS = { reins, promptfoo, dotprompt, prompty, langchain, langfuse, openai, spreadsheet };

const UNKNOWN = {
  en: 'No prompts were recognised in this file. If it holds some, name its format. A table of questions and answers is imported under Corpora.',
  zh: '没有在这个文件中识别出提示词。如果其中确有提示词，请手动选择格式；问答表格请在“语料”页面导入。',
};

type Read = Imported & { files: { path: string; format: FormatName }[] };

/** Reads every file. One that cannot be read gives a note, and holds up no other. */
export function readUpload(uploaded: SourceFile[], models: ImportModels, named?: FormatName): Read {
  const upload = new Upload(uploaded, models);
  const formats = new Map<SourceFile, FormatName>();
  const faults = new Map<SourceFile, Note>();
  const unread = () => upload.files.filter((file) => !formats.has(file) && !upload.drawnIn.has(file));

  function recognises(format: Format, file: SourceFile) {
    try {
      return format.recognises(file, upload);
    } catch (error) {
      faults.set(file, noteOfError(error, file.path));
      return false;
    }
  }

  const parts = (named ? [named] : FORMAT_NAMES).flatMap((name) => {
    const format = FORMATS[name];
    const recognised = unread().filter((file) => recognises(format, file));
    const files = named && !recognised.length ? unread() : recognised;
    for (const file of files) formats.set(file, name);
    return files.length ? format.read(files, upload) : [];
  });
  const found = mergeContents(parts);
  const others = unread().map(
    (file): Note => faults.get(file) ?? { kind: 'left_out', file: file.path, message: UNKNOWN },
  );
  const notes = new Map([...found.notes, ...others].map((note) => [JSON.stringify(note), note]));
  const files = [...formats].map(([{ path }, format]) => ({ path, format }));
  return { ...found, notes: [...notes.values()], files };
}
