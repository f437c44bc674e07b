# From the repository's root: docker build -f deploy/Dockerfile -t onrecord .
FROM python:3.11-slim-bookworm AS build

RUN pip install --no-cache-dir uv==0.13.15
ENV UV_PROJECT_ENVIRONMENT=/opt/onrecord UV_COMPILE_BYTECODE=1 UV_PYTHON_DOWNLOADS=never UV_NO_CACHE=1
WORKDIR /source
# The libraries get a layer of their own, which a change to the code leaves alone.
COPY pyproject.toml uv.lock ./
RUN uv sync --locked --no-dev --extra postgres --no-install-project
COPY . .
RUN uv sync --locked --no-dev --extra postgres --no-editable


FROM python:3.11-slim-bookworm

# git and bubblewrap are for work checks. Debian drops a version once it has a fix, so none is pinned.
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install -y --no-install-recommends bubblewrap git \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --no-create-home --home-dir /var/cache/onrecord onrecord \
    && install -d -o onrecord -g onrecord -m 700 /var/lib/onrecord /var/cache/onrecord
COPY --from=build /opt/onrecord /opt/onrecord

# The data folder is set by way of XDG_DATA_HOME, so that an empty ONRECORD_HOME still leaves it on the volume.
ENV PATH=/opt/onrecord/bin:$PATH \
    XDG_DATA_HOME=/var/lib \
    XDG_CACHE_HOME=/var/cache/onrecord \
    HF_HUB_DISABLE_TELEMETRY=1 \
    ONRECORD_HOST=0.0.0.0
USER 10001:10001
# onrecord.toml can be mounted here.
WORKDIR /etc/onrecord
VOLUME ["/var/lib/onrecord", "/var/cache/onrecord"]
EXPOSE 8760

# http.client, unlike urllib, does not send this to a proxy.
HEALTHCHECK --interval=30s --timeout=10s --start-period=60s CMD ["python", "-c", "import http.client, os; c = http.client.HTTPConnection('127.0.0.1', int(os.environ.get('ONRECORD_PORT') or 8760), timeout=8); c.request('GET', '/healthz'); raise SystemExit(c.getresponse().status != 200)"]
ENTRYPOINT ["onrecord"]
CMD ["run"]
