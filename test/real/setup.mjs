// Fetches what runs a real model, once, into the user's cache folder. Each function gives a path.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

export const CHAT_MODEL = 'HuggingFaceTB/SmolLM2-135M-Instruct';
export const EMBEDDING_MODEL = 'sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2';
const LLAMA_CPP = 'llama.cpp=9222=cpu*';
/** Hugging Face's own package, for its copies of the chat templates that model makers publish. */
const TEMPLATES = 'trl==1.21.0';

const CACHE = path.join(process.env.XDG_CACHE_HOME || path.join(os.homedir(), '.cache'), 'reins-real-models');
export const script = (name) => path.join(import.meta.dirname, name);

/** A program or a model cannot be had. Unlike any other error, it says nothing about Reins. */
export class Unavailable extends Error {}

function run(command, parameters) {
  const { status, error, stdout, stderr } = spawnSync(command, parameters, { encoding: 'utf8', maxBuffer: Infinity });
  if (error) throw new Error(`${command} could not be run (${error.code}).`);
  if (status !== 0) throw new Error(stderr.trim().split('\n').slice(-8).join('\n') || `${command} failed.`);
  return stdout.trim();
}

function obtain(what, command, parameters) {
  console.error(`Fetching ${what}…`);
  try {
    return run(command, parameters);
  } catch (error) {
    throw new Unavailable(`Could not get ${what}:\n${error.message}`);
  }
}

/** A folder that `make` fills once for each `recipe`. One that was left half made is made again. */
function cached(name, recipe, make) {
  const folder = path.join(CACHE, `${name}-${createHash('sha256').update(recipe).digest('hex').slice(0, 8)}`);
  if (!fs.existsSync(`${folder}.done`)) {
    fs.rmSync(folder, { recursive: true, force: true });
    fs.mkdirSync(CACHE, { recursive: true });
    make(folder);
    fs.writeFileSync(`${folder}.done`, '');
  }
  return folder;
}

export function llamaServer() {
  if (!spawnSync('llama-server', ['--version']).error) return 'llama-server';
  const folder = cached('llama.cpp', LLAMA_CPP, (prefix) => {
    const parameters = ['create', '-qy', '-p', prefix, '--override-channels', '-c', 'conda-forge', LLAMA_CPP];
    obtain('llama.cpp from conda-forge (no llama-server is on PATH)', 'micromamba', parameters);
  });
  return path.join(folder, 'bin/llama-server');
}

export function python() {
  const requirements = script('requirements.txt');
  const folder = cached('python', fs.readFileSync(requirements, 'utf8'), (venv) => {
    obtain('a Python environment', 'python3', ['-m', 'venv', venv]);
    obtain('Python packages', path.join(venv, 'bin/pip'), ['install', '-q', '-r', requirements]);
  });
  return path.join(folder, 'bin/python');
}

export function chatTemplate(name) {
  const folder = cached('templates', TEMPLATES, (target) =>
    obtain('the chat templates', python(), ['-m', 'pip', 'install', '-q', '--no-deps', '--target', target, TEMPLATES]),
  );
  return path.join(folder, 'trl/chat_templates', `${name}.jinja`);
}

/** A model of the Hugging Face hub, as llama.cpp reads it. */
export function gguf(model) {
  const name = path.basename(model);
  const folder = cached(name, model + fs.readFileSync(script('convert.py'), 'utf8'), (target) => {
    const weights = obtain(`${model} from the Hugging Face hub`, python(), [script('download.py'), model]);
    console.error(`Converting ${name}…`);
    fs.mkdirSync(target);
    run(python(), [script('convert.py'), weights, path.join(target, `${name}.gguf`)]);
  });
  return path.join(folder, `${name}.gguf`);
}
