ARG BASE=node:22-bookworm-slim

FROM ${BASE} AS build
WORKDIR /source
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY . .
# The image holds the same files as the npm package.
RUN npm pack --pack-destination /tmp && tar -xzf /tmp/reins-*.tgz -C /tmp
# Most libraries are bundled in those files, and dist/sbom.cdx.json lists them. Only the rest are installed.
WORKDIR /tmp/unbundled
RUN node /source/scripts/unbundled.mjs . && npm ci --ignore-scripts --no-audit --no-fund

FROM ${BASE}
COPY --from=build /tmp/package /opt/reins
COPY --from=build /tmp/unbundled/node_modules /opt/reins/node_modules
RUN ln -s /opt/reins/dist/reins.js /usr/local/bin/reins && install -d -o 1000 -g 1000 -m 700 /data
USER 1000:1000
WORKDIR /data
ENV HOST=0.0.0.0 PORT=3000 REINS_DATA=/data
VOLUME /data
EXPOSE 3000
HEALTHCHECK --interval=10s --start-period=60s \
  CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.PORT}/healthz`).then(({ ok }) => process.exit(ok ? 0 : 1))"]
ENTRYPOINT ["reins"]
CMD ["start"]
