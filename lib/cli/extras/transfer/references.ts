import fs from 'node:fs';
import path from 'node:path';
import picomatch from 'picomatch';

const REFERS = /\.(ya?ml|json|prompt)$/i;
const DATA = /\.(txt|md|j2|jsonl?|ya?ml|csv|xlsx|prompt)$/i;
const LARGEST_BYTES = 2 << 20;

/** promptfoo's `file://` and bare names, LangChain's `…_path`, and Dotprompt's partials. */
function namesIn(file: string): string[] {
  if (!REFERS.test(file) || fs.statSync(file).size > LARGEST_BYTES) return [];
  const text = fs.readFileSync(file, 'utf8');
  const captured = (pattern: RegExp) => [...text.matchAll(pattern)].map(([, name = '']) => name);
  if (file.endsWith('.prompt')) return captured(/\{\{~?>\s*([\w.-]+)/g).map((name) => `_${name}.prompt`);
  const values = captured(/^[ \t]*(?:- |"?(?:prompts|tests|\w+_path)"?:)(.*)/gm);
  const bare = values.flatMap((value) => value.split(',').map((each) => each.replace(/['"[\]]/g, '').trim()));
  return [...captured(/file:\/\/([^\s'",\]#]+)/g), ...bare.filter((name) => DATA.test(name))];
}

/** A file and those that it names, as far as they are among those that `listed` gives at or below a place. */
export function withReferencedFiles(first: string, listed: (place: string) => string[]): string[] {
  const found = new Set([first]);
  for (const file of found)
    for (const name of namesIn(file)) {
      const place = path.resolve(path.dirname(file), picomatch.scan(name).base);
      const matches = picomatch(path.posix.normalize(name), { noextglob: true, nonegate: true });
      for (const each of listed(place))
        if (DATA.test(each) && matches(path.relative(path.dirname(file), each).replaceAll(path.sep, '/')))
          found.add(each);
    }
  return [...found];
}
