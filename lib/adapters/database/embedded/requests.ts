const [QUERY, SYNC, TERMINATE] = Buffer.from('QSX');
const TLS_REQUEST = Buffer.from('0000000804d2162f', 'hex');

/** A client that comes through a forwarded port asks for TLS first. */
export const asksForTls = (request: Buffer) => request.equals(TLS_REQUEST);

/** Cuts a client's bytes into whole requests: everything up to a Query or a Sync. Ends at Terminate. */
export async function* readRequests(socket: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let parts: Buffer[] = [];
  let have = 0;
  let need = 0;
  let scanned = 0;
  // The startup packet alone has no type byte.
  let typeBytes = 0;

  for await (const chunk of socket) {
    parts.push(chunk);
    have += chunk.length;
    if (have < need) continue;

    let buffer = Buffer.concat(parts);
    while (true) {
      need = scanned + typeBytes + 4;
      if (buffer.length < need) break;
      need = scanned + typeBytes + buffer.readUInt32BE(scanned + typeBytes);
      if (buffer.length < need) break;

      const type = typeBytes ? buffer[scanned] : QUERY;
      scanned = need;
      typeBytes = 1;
      if (type === TERMINATE) return;
      if (type !== QUERY && type !== SYNC) continue;
      yield buffer.subarray(0, scanned);
      buffer = buffer.subarray(scanned);
      scanned = 0;
    }
    parts = [buffer];
    have = buffer.length;
  }
}
