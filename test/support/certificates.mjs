import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

/** A private authority. Each certificate comes as PEM text (`cert`, `key`) and as files. */
export function createAuthority() {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'reins-authority-'));

  function make(name, ...more) {
    const [certFile, keyFile] = ['crt', 'key'].map((ending) => path.join(folder, `${name}.${ending}`));
    const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2'.split(' ');
    const output = ['-subj', `/CN=${name}`, '-out', certFile, '-keyout', keyFile];
    execFileSync('openssl', [...request, ...output, ...more], { stdio: 'pipe' });
    return { certFile, keyFile, cert: fs.readFileSync(certFile), key: fs.readFileSync(keyFile) };
  }

  const root = make(path.basename(folder));
  const signed = ['-CA', root.certFile, '-CAkey', root.keyFile, '-addext', 'basicConstraints=CA:FALSE'];
  return {
    ...root,
    issue: (name, alternatives = `DNS:${name}`) => make(name, ...signed, '-addext', `subjectAltName=${alternatives}`),
    remove: () => fs.rmSync(folder, { recursive: true }),
  };
}
