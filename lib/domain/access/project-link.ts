/** A path in the panel that opens in this project, whichever one the reader was last in. */
export const inProject = (path: string, project: string) =>
  `${path}${path.includes('?') ? '&' : '?'}${new URLSearchParams({ project })}`;
