export const governanceHref = (view: { tab: string } & Record<string, string>) =>
  `/governance?${new URLSearchParams(view)}`;
