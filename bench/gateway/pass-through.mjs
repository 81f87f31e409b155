// A proxy that reads nothing: the practical limit for a gateway on Node.
import http from 'node:http';
import { serve } from './serve.mjs';

const { hostname: host, port } = new URL(process.argv[2]);
const agent = new http.Agent({ keepAlive: true });

serve(
  http.createServer({ keepAliveTimeout: 60_000 }, (request, response) => {
    const { method, url: path, headers } = request;
    const onward = http.request({ host, port, method, path, headers, agent }, (reply) =>
      reply.pipe(response.writeHead(reply.statusCode, reply.headers)),
    );
    request.pipe(onward.on('error', () => response.destroy()));
  }),
);
