import { maxHeaderSize, STATUS_CODES } from 'node:http';
import type { Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import { SECURITY_HEADERS } from './response';

const KILOBYTES = maxHeaderSize / 1024;

const REFUSALS: Record<string, [status: number, text: string]> = {
  HPE_HEADER_OVERFLOW: [
    431,
    `网址和请求头合计最多 ${KILOBYTES} KB。如使用浏览器，请清除本站的 Cookie。\nThe address and headers hold at most ${KILOBYTES} KB. In a browser, clear this site's cookies.\n`,
  ],
  ERR_HTTP_REQUEST_TIMEOUT: [408, '请求发送得太慢。\nThe request took too long to arrive.\n'],
};
const NOT_HTTP = [400, '这不是有效的 HTTP 请求。\nThis is not a valid HTTP request.\n'] as const;

/** Node would refuse these with an empty body. */
export function refuseUnreadable(error: NodeJS.ErrnoException, socket: Duplex) {
  // Writing into a reply that has begun would corrupt it.
  const { _httpMessage: reply } = socket as Socket & { _httpMessage?: { headersSent: boolean } };
  if (socket.writable && !reply?.headersSent) {
    const [status, text] = REFUSALS[error.code ?? ''] ?? NOT_HTTP;
    const headers = [
      ['connection', 'close'],
      ['content-type', 'text/plain; charset=utf-8'],
      ['content-length', Buffer.byteLength(text)],
      ...SECURITY_HEADERS,
    ];
    const head = headers.map(([name, value]) => `${name}: ${value}\r\n`).join('');
    socket.write(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\n${head}\r\n${text}`);
  }
  socket.destroy();
}
