/** Listens on loopback, and says where in the words that `launch` waits for. */
export const serve = (server) =>
  server.listen({ port: 0, host: '127.0.0.1', backlog: 4096 }, () =>
    console.log(`serving http://127.0.0.1:${server.address().port}`),
  );

/** Milliseconds on a clock that every process of this machine shares. */
export const clock = () => Number(process.hrtime.bigint() / 1000n) / 1000;

export const TOKENS = Array(10).fill('感谢 您的 耐心 ， 包裹 正在 派送 途中 了 。'.split(' ')).flat();
export const REPLY = TOKENS.join('');
