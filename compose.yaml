name: reins

services:
  reins:
    build: .
    image: reins:local
    init: true
    restart: unless-stopped
    # Open replies get 30 s to finish, and the queues drain after that.
    stop_grace_period: 45s
    ports: ["127.0.0.1:3000:3000"]
    environment:
      DATABASE_URL: postgresql://reins@database/reins
      # Apart from the address, so that any character may be in it.
      PGPASSWORD: ${POSTGRES_PASSWORD:?Choose a password for the database}
      REINS_SECRET: ${REINS_SECRET:-}
      REINS_URL: ${REINS_URL:-}
      REINS_ADMIN_EMAIL: ${REINS_ADMIN_EMAIL:-}
      REINS_ADMIN_PASSWORD: ${REINS_ADMIN_PASSWORD:-}
    volumes: ["reins:/data"]
    depends_on:
      database: { condition: service_healthy }

  database:
    image: postgres:17-bookworm
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: reins
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Choose a password for the database}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, reins]
      interval: 2s
      retries: 30

volumes:
  reins:
  database:
