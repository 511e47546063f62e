FROM python:3.13-slim AS build
WORKDIR /src
RUN pip install --no-cache-dir uv
COPY pyproject.toml uv.lock README.md ./
COPY bot bot
RUN UV_PROJECT_ENVIRONMENT=/opt/tictactoe \
    uv sync --frozen --no-dev --no-editable --extra postgres --compile-bytecode

FROM python:3.13-slim
RUN useradd --uid 10001 --no-create-home tictactoe && install -d -o tictactoe /data
COPY --from=build /opt/tictactoe /opt/tictactoe
ENV PATH=/opt/tictactoe/bin:$PATH METRICS_PORT=9464
USER 10001
# The working folder holds the database, and any extensions. Railway refuses a Dockerfile that
# declares a volume, so the bot itself refuses to start with its games outside one.
ENV TICTACTOE_NEEDS_VOLUME=1
WORKDIR /data
HEALTHCHECK --start-period=60s CMD ["env", "no_proxy=*", "python", "-c", "import os, urllib.request as r; r.urlopen('http://127.0.0.1:%s/healthz' % os.environ['METRICS_PORT'], timeout=5)"]
ENTRYPOINT ["tictactoe"]
