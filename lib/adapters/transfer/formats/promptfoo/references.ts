import { posix } from 'node:path';
import picomatch from 'picomatch';
import type { DataNode } from '../../reading/data-node';
import { ImportError, type Importer, missingFile } from '../../reading/importer';
import type { SourceFile } from '../../reading/upload';

const CODE = /^(exec|python|golang|package):|\.([cm]?[jt]s|py|rb|sh|go)(:[\w.]+)?$/;

export const isReference = (text: string) => text.startsWith('file://');

/** The files of the upload that a path or a pattern names. Code is never run, and no address is fetched. */
export function filesAt({ upload, file: config }: Importer, field: DataNode, text = field.text ?? ''): SourceFile[] {
  const path = text.replace(/^file:\/\//, '').replace(/(?<=\.xlsx)#.*$/, '');
  if (CODE.test(path) || /^\w+:\/\//.test(path)) {
    const shown = path.replace(/\/\/[^/]*@|\?.*/g, '');
    const message = {
      en: `"${shown}" is code or a remote source, which an import neither runs nor fetches.`,
      zh: `“${shown}”是代码或远程来源，导入时不会运行或读取。`,
    };
    throw new ImportError(message, field.place);
  }
  const named = upload.open(path, config);
  if (named) return [named];
  // Many stars in a row of wildcards make a pattern that takes for ever to fail.
  const isPattern = picomatch.scan(path).isGlob && path.length < 200 && path.split('*').length < 8;
  const matches =
    isPattern && picomatch(posix.join(posix.dirname(config.path), path), { noextglob: true, nonegate: true });
  const files = upload.files.filter((file) => matches && file !== config && matches(file.path));
  if (!files.length) throw new ImportError(missingFile(path), field.place);
  for (const file of files) upload.drawnIn.add(file);
  return files;
}

/** Follows `$ref: '#/assertionTemplates/x'` within the file. */
export function dereference(root: DataNode, field: DataNode): DataNode {
  const pointer = field.get('$ref').text;
  if (!pointer) return field;
  const step = (owner: DataNode, key: string) =>
    (Array.isArray(owner.value) && owner.items[Number(key)]) || owner.get(key);
  const found = pointer.startsWith('#/') ? pointer.slice(2).split('/').reduce(step, root) : undefined;
  if (found?.isSet) return found;
  throw new ImportError({ en: `"${pointer}" is not in this file.`, zh: `这个文件中没有“${pointer}”。` }, field.place);
}
