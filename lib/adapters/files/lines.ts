const LINE_FEED = 10;

/** The lines of a stream, holding one at a time. Node's readline reads a thousand ahead, however long they are. */
export async function* streamLines(
  chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
  longest: { bytes: number; refuse(): Error },
): AsyncGenerator<string> {
  let parts: Uint8Array[] = [];
  let held = 0;
  for await (const chunk of chunks) {
    let start = 0;
    for (let end = chunk.indexOf(LINE_FEED); end >= 0; end = chunk.indexOf(LINE_FEED, start)) {
      yield Buffer.concat([...parts, chunk.subarray(start, end)]).toString();
      parts = [];
      held = 0;
      start = end + 1;
    }
    parts.push(chunk.subarray(start));
    held += chunk.length - start;
    if (held > longest.bytes) throw longest.refuse();
  }
  if (held) yield Buffer.concat(parts).toString();
}
