import type { Server, ServerResponse } from 'node:http';

/** A write that stands still is noticed at the second look, and so after twice this. */
const SILENCE_MS = 30_000;

/** A connection is also silent while Reins waits for a model, which is no fault of the client's. */
function dropIfStalled(this: ServerResponse) {
  const { req: request, socket } = this;
  if (socket?.writableLength) return void socket.destroy();
  if (request.complete || request.readableLength) return;
  if (this.headersSent) return void socket?.destroy();
  // On the socket, as Node answers its own timeouts: the handler still holds the response.
  socket?.write('HTTP/1.1 408 Request Timeout\r\nConnection: close\r\nContent-Length: 0\r\n\r\n');
  socket?.destroy();
}

/** Takes back the memory that a client holds once it stops sending its request, or stops reading its reply. */
export function dropStalledClients(server: Server, silenceMs = SILENCE_MS) {
  server.timeout = silenceMs;
  server.on('request', (_, response) => response.on('timeout', dropIfStalled));
}
