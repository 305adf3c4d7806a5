# Two Kith servers behind nginx, on two MySQL shards and Redis:
#
#   MYSQL_PASSWORD=choose-one docker compose -f deploy/compose.yaml up --build
#
# and then http://localhost:8080. Only nginx is reachable from outside.
name: kith

x-kith: &kith
  build: ..
  restart: unless-stopped
  stop_grace_period: 40s
  environment:
    KITH_MYSQL: root:${MYSQL_PASSWORD:?choose a password}@tcp(mysql:3306)/kith0,root:${MYSQL_PASSWORD}@tcp(mysql:3306)/kith1
    KITH_REDIS: redis://redis:6379
    KITH_TRUSTED_PROXY: 10.0.0.0/8,172.16.0.0/12,192.168.0.0/16
    KITH_DEBUG_LISTEN: 0.0.0.0:9090
    KITH_DRAIN: 3s
  # Both servers need the same media files.
  volumes:
    - media:/data
  depends_on:
    mysql: { condition: service_healthy }
    redis: { condition: service_started }

services:
  kith1: *kith
  kith2: *kith

  nginx:
    image: nginx:stable
    restart: unless-stopped
    ports:
      - 8080:80
    volumes:
      - ./nginx-main.conf:/etc/nginx/nginx.conf:ro
      - ./nginx.conf:/etc/nginx/conf.d/default.conf:ro
    depends_on:
      kith1: { condition: service_healthy }
      kith2: { condition: service_healthy }

  mysql:
    image: mysql:8.4
    restart: unless-stopped
    environment:
      MYSQL_ROOT_PASSWORD: ${MYSQL_PASSWORD}
    volumes:
      - rows:/var/lib/mysql
    healthcheck:
      # By TCP, on which the server does not listen while it sets itself up.
      test: [CMD, mysqladmin, ping, --host=127.0.0.1]
      interval: 2s
      retries: 90

  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, "", --maxmemory, 512mb, --maxmemory-policy, allkeys-lru]

volumes:
  rows:
  media:
