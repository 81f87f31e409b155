import { buildServer } from '../../scripts/build.mjs';
import { prepareTemplate } from './reins.mjs';

export default async function prepareServer() {
  await buildServer();
  await prepareTemplate();
}
