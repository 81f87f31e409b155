import { mappedRows, mapSheets, requireConfirmedMapping } from '@/lib/domain/corpus/mapping';
import { itemWithin } from '@/lib/domain/project-files/layout';
import { compilePrompt } from '@/lib/domain/prompt/compile';
import { readSheets } from '../../files/read';
import { parseData } from '../reading/data-node';
import type { Format } from '../reading/imported';
import { eachFile, ImportError, type Importer } from '../reading/importer';

function readOwn({ file, upload, found }: Importer) {
  function claim(kind: 'prompt' | 'corpus', id: string) {
    if (upload.newId(kind, id) === id) return id;
    throw new ImportError({
      en: `Another file in the upload has the id "${id}" too, or it is no valid id.`,
      zh: `本次上传中另一个文件的 ID 也是“${id}”，或它不是有效的 ID。`,
    });
  }
  const item = itemWithin(file.path);
  if (item?.noun === 'corpus') {
    const mappings = mapSheets(readSheets(file.path, file.bytes), item);
    for (const mapping of mappings) requireConfirmedMapping(mapping, item);
    found.corpora.push({ ...mappedRows(mappings), file: file.path, id: claim('corpus', item.id), kind: item.kind });
  } else {
    const id = claim('prompt', compilePrompt(file.text).prompt.id);
    found.prompts.push({ file: file.path, id, revisions: [{ source: file.text }] });
  }
}

/** Our own prompt files, and corpora in a project's folder. */
export const reins: Format = {
  recognises: (file) =>
    itemWithin(file.path)?.noun === 'corpus' ||
    (/^ya?ml$/.test(file.extension) && parseData(file).get('id').isSet && parseData(file).get('messages').isSet),
  read: eachFile(readOwn),
};
