/** Paths that systems and tools leave in a folder, which nobody means to upload. A zip also lists its folders. */
export const CLUTTER =
  /(^|\/)(__MACOSX|node_modules|\.git|\.venv)\/|(^|\/)(\.DS_Store|Thumbs\.db|\.env[^/]*|\._[^/]*|~\$[^/]*)$|\/$/;
