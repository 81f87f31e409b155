import fs from 'node:fs';
import path from 'node:path';
import { usageError } from '../../failure';
import { isWithin } from '../../files';
import { withProgress } from '../../terminal';
import { IMPORTING } from './corpus';

const MOST_MEGABYTES = 100;

/** Hidden files may hold secrets, and a link may lead anywhere, so a folder's are not sent. Only those at or below `place`. */
function* filesIn(folder: string, place = folder): Generator<string> {
  for (const entry of fs.readdirSync(folder, { withFileTypes: true })) {
    if (entry.name.startsWith('.') || entry.name === 'node_modules') continue;
    const each = path.join(folder, entry.name);
    if (!isWithin(place, each) && !isWithin(each, place)) continue;
    if (entry.isDirectory()) yield* filesIn(each, place);
    else if (entry.isFile()) yield each;
  }
}

function commonFolder(places: string[]) {
  let folder = places[0] ?? '';
  while (places.some((place) => path.relative(folder, place).startsWith('..')) && folder !== path.dirname(folder))
    folder = path.dirname(folder);
  return folder;
}

/** The files and folders as an upload, named from the folder that holds them all, since they may refer to each other. */
export async function collectFiles(
  names: string[],
  { asTable = false } = {},
): Promise<{ base: string; files: File[] }> {
  const { withReferencedFiles } = await import('./references');
  const withOwn = (file: string) =>
    asTable ? file : withReferencedFiles(file, (place) => [...filesIn(path.dirname(file), place)]);
  const places = names.map((name) => ({ place: path.resolve(name), isFolder: fs.statSync(name).isDirectory() }));
  const base = commonFolder(places.map(({ place, isFolder }) => (isFolder ? place : path.dirname(place))));
  const found = new Set(places.flatMap(({ place, isFolder }) => (isFolder ? [...filesIn(place)] : withOwn(place))));
  if (!found.size) throw usageError({ en: `${base} holds no files.`, zh: `${base} 中没有文件。` });
  if ([...found].reduce((sum, file) => sum + fs.statSync(file).size, 0) > MOST_MEGABYTES << 20)
    throw usageError(
      { en: `One import takes at most ${MOST_MEGABYTES} MB.`, zh: `一次导入最多 ${MOST_MEGABYTES} MB。` },
      { en: 'Name fewer files, or zip them.', zh: '请减少文件，或先压缩为 zip。' },
    );
  return {
    base,
    files: [...found].map(
      (file) => new File([fs.readFileSync(file)], path.relative(base, file).replaceAll(path.sep, '/')),
    ),
  };
}

export async function collectLangfusePrompts(url: string): ReturnType<typeof collectFiles> {
  const { LANGFUSE_PUBLIC_KEY: publicKey, LANGFUSE_SECRET_KEY: secretKey } = process.env;
  if (!publicKey || !secretKey)
    throw usageError({
      en: 'Set LANGFUSE_PUBLIC_KEY and LANGFUSE_SECRET_KEY.',
      zh: '请设置 LANGFUSE_PUBLIC_KEY 和 LANGFUSE_SECRET_KEY。',
    });
  const { fetchLangfuse } = await import('@/lib/adapters/transfer/langfuse-server');
  const prompts = await withProgress(IMPORTING, (onProgress) =>
    fetchLangfuse({ url, publicKey, secretKey, onProgress }),
  );
  return { base: '.', files: [new File([JSON.stringify(prompts)], 'langfuse.json')] };
}
