// For the Docker image: `npm ci` in the folder that this writes installs only the libraries that are loaded from disk.
import { UNBUNDLED, writeProject } from './dependencies.mjs';

writeProject(process.argv[2], UNBUNDLED);
