// `npm run bench -- <topic> [arguments]`. Without a topic, the gateway comparison.
import fs from 'node:fs';

const topics = fs.readdirSync(import.meta.dirname).flatMap((file) => file.match(/^(?!index)(.+)\.mjs$/)?.[1] ?? []);
const parameters = process.argv.slice(2);
const topic = !parameters[0] || parameters[0].startsWith('-') ? 'gateway' : parameters.shift();

if (topics.includes(topic)) {
  await (await import(`./${topic}.mjs`)).default(parameters);
} else {
  console.error(`There is no benchmark "${topic}". Choose one of: ${topics.join(', ')}.`);
  process.exitCode = 2;
}
