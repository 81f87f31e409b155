// Runs Portkey from the folder given. By itself it would listen on every interface.
import net from 'node:net';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { serve } from './serve.mjs';

const { listen } = net.Server.prototype;
net.Server.prototype.listen = function () {
  this.listen = listen;
  return serve(this);
};
await import(pathToFileURL(path.join(process.argv[2], 'node_modules/@portkey-ai/gateway/build/start-server.js')));
