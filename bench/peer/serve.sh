#!/usr/bin/env bash
# Loads the network's files into a throwaway PostgreSQL, and serves them on loopback
# until it is signalled: serve.sh FILES DATABASE_PORT FEED_PORT WRITE_PORT
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
export PGPORT=$2 WORKERS=$(nproc) GRAPHILE_ENV=production NODE_ENV=production

node -e 'process.exit(Number(parseInt(process.versions.node) < 22))' || { echo "The peer needs Node 22 or later." >&2; exit 1; }
pg_bin=$(ls -d /usr/lib/postgresql/*/bin | tail -n 1)
as_owner() { if ((EUID == 0)); then runuser -u postgres -- "$@"; else "$@"; fi; }
sql() { psql -h 127.0.0.1 -U postgres -v ON_ERROR_STOP=1 -q "$@" >/dev/null; }

data=$(mktemp -d) servers=()
stop() {
  ((${#servers[@]} == 0)) || kill "${servers[@]}" || true
  as_owner "$pg_bin/pg_ctl" -D "$data" -m fast stop >/dev/null || true
  rm -rf "$data"
}
trap stop EXIT
trap 'exit 0' TERM INT

cd "$data"
((EUID != 0)) || chown postgres "$data"
as_owner "$pg_bin/initdb" -U postgres -A trust -E UTF8 --locale=C -D . >/dev/null
as_owner "$pg_bin/pg_ctl" -D . -l log -w start -o "-p $PGPORT -c listen_addresses=127.0.0.1 \
  -c unix_socket_directories= -c shared_buffers=1GB -c effective_cache_size=8GB -c work_mem=16MB \
  -c random_page_cost=1.1 -c jit=off -c max_parallel_workers_per_gather=0 -c max_wal_size=4GB \
  -c max_connections=$((20 * WORKERS + 20))" >/dev/null
sql -c 'create database social'
(cd "$1" && sql -d social -f "$here/schema.sql")

for server in "lean $3" "std $4"; do
  read -r mode port <<<"$server"
  MODE=$mode PORT=$port node --max-semi-space-size=64 "$here/server.mjs" >/dev/null &
  servers+=($!)
  until (: <"/dev/tcp/127.0.0.1/$port") 2>/dev/null; do kill -0 $!; sleep 0.1; done
done
echo "serving, with PostgreSQL as process $(head -n 1 postmaster.pid)"
wait
