# From the repository's root, after `onrecord init` or `touch .env`:
#   docker compose -f deploy/compose.yaml --env-file .env up --detach
# docs/running.md says how to add PostgreSQL and workers.
name: onrecord

x-onrecord: &onrecord
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  env_file: ../.env
  # These win over .env, whose paths and addresses are the host's.
  environment:
    ONRECORD_HOME: /var/lib/onrecord
    ONRECORD_HOST: 0.0.0.0
    ONRECORD_PORT: "8760"
    ONRECORD_LOG_FORMAT: ${ONRECORD_LOG_FORMAT:-json}
  init: true
  restart: unless-stopped
  stop_grace_period: 30s
  read_only: true
  tmpfs:
    - /tmp:exec,mode=1777
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging: &logging
    driver: local
  depends_on:
    postgres:
      condition: service_healthy
      required: false

services:
  onrecord:
    <<: *onrecord
    # Docker's own rules bypass most firewalls, so name an address here.
    ports:
      - 127.0.0.1:${ONRECORD_PORT:-8760}:8760
    volumes:
      - data:/var/lib/onrecord
      - cache:/var/cache/onrecord

  worker:
    <<: *onrecord
    profiles: [postgres]
    command: [worker]
    deploy:
      replicas: 2
    healthcheck:
      disable: true # a worker listens on no port
    volumes:
      - cache:/var/cache/onrecord

  postgres:
    image: postgres:17-bookworm
    profiles: [postgres]
    environment:
      POSTGRES_USER: onrecord
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-} # it refuses to start with none
    restart: unless-stopped
    shm_size: 256mb
    security_opt: ["no-new-privileges:true"]
    logging: *logging
    healthcheck:
      # Over TCP, since the server that sets a new database up listens only on its socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=onrecord]
      interval: 5s
      retries: 24
    volumes:
      - postgres:/var/lib/postgresql/data

volumes:
  data:
  cache:
  postgres:
