import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { CHAT_MODEL, chatTemplate, EMBEDDING_MODEL, gguf, llamaServer } from './setup.mjs';

/** llama.cpp's server on a free port, once it has loaded the model. */
function serve(model, parameters) {
  // One thread: on a busy machine, threads that wait for each other are many times slower than one alone.
  const common = ['--model', gguf(model), '--port', '0', '--threads', '1', '--parallel', '1', '--cache-ram', '0'];
  const child = spawn(llamaServer(), [...common, ...parameters], { stdio: ['ignore', 'ignore', 'pipe'] });
  const kill = () => child.kill('SIGKILL');
  process.once('exit', kill);
  const closed = once(child, 'close').then(() => process.off('exit', kill));
  let log = '';
  return new Promise((resolve, reject) => {
    child.stderr.setEncoding('utf8').on('data', (text) => {
      log = (log + text).slice(-4000);
      const url = log.match(/listening on (http\S+)\s/)?.[1];
      if (url) resolve({ url, stop: () => kill() && closed });
    });
    closed.then(() => reject(new Error(`llama-server ended before it served ${model}:\n${log}`)), reject);
  });
}

/** `template` names a published chat template, to use in place of the model's own. */
export const serveChat = ({ model = CHAT_MODEL, template, context = 4096, longestReply = 24, parameters = [] } = {}) =>
  serve(model, [
    // Summaries and judges set no limit, and a tiny model may never stop.
    ...['--ctx-size', String(context), '--seed', '1', '--n-predict', String(longestReply)],
    ...(template ? ['--chat-template-file', chatTemplate(template)] : []),
    ...parameters,
  ]);

export const serveEmbeddings = () => serve(EMBEDDING_MODEL, ['--embeddings']);
