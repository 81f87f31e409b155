// Runs `dist/start.js` once for each install that it is sent, one after the other. Only loaded code carries over.
import { pathToFileURL } from 'node:url';

const [entry] = process.argv.splice(2, 1);
const { exit } = process;
let runs = 0;
let earlier = {};

const commands = {
  async start(variables) {
    for (const name of Object.keys(earlier)) delete process.env[name];
    earlier = variables;
    Object.assign(process.env, variables);
    await import(`${pathToFileURL(entry)}?run=${runs++}`);
  },
  /** The server's own clean stop, up to its last step. */
  async stop() {
    await new Promise((stopped) => {
      process.exit = stopped;
      process.emit('SIGTERM');
    });
    process.exit = exit;
    process.removeAllListeners('SIGTERM').removeAllListeners('SIGINT').send('stopped');
  },
};

process.on('message', ({ command, variables }) => commands[command](variables));
process.on('disconnect', () => exit());
