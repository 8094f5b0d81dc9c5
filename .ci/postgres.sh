# shellcheck shell=bash
# Source this file: it starts a throwaway PostgreSQL server on a free loopback port, exports
# COLOSSEUM_TEST_DATABASE_URL, and takes the shell's EXIT trap to stop the server again.

postgres_programs() {
  find /usr/lib/postgresql -name initdb -printf '%h\n' 2>/dev/null | sort -V | tail -n 1 | grep .
}

install_postgres() {
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
  [ "$(id -u)" = 0 ] || apt=(sudo "${apt[@]}")
  "${apt[@]}" update && "${apt[@]}" install -y --no-install-recommends postgresql
}

# PostgreSQL refuses to run as root.
as_postgres() (
  cd "$postgres_folder" || exit
  if [ "$(id -u)" = 0 ]; then PATH="$PATH:/usr/sbin:/sbin" runuser -u postgres -- "$@"; else "$@"; fi
)

stop_postgres() {
  as_postgres "$postgres_bin/pg_ctl" -s -D data -m immediate stop || true
  rm -rf "$postgres_folder"
}

start_postgres() {
  local port password
  postgres_programs >/dev/null || install_postgres || return
  postgres_bin=$(postgres_programs) || return
  postgres_folder=$(mktemp -d /tmp/colosseum-postgres.XXXXXX) || return
  trap stop_postgres EXIT
  password=$(node -p 'crypto.randomUUID()') || return
  echo "$password" >"$postgres_folder/password"
  [ "$(id -u)" != 0 ] || chown -R postgres "$postgres_folder" || return
  as_postgres "$postgres_bin/initdb" -D data -U colosseum --pwfile password -A scram-sha-256 \
    -E UTF8 --locale C --no-sync >/dev/null || return
  port=$(node -e 'const s = net.createServer().listen(0, "127.0.0.1", () => { console.log(`${s.address().port}`); s.close(); })') || return
  as_postgres "$postgres_bin/pg_ctl" -s -w -D data -l log \
    -o "-p $port -c listen_addresses=127.0.0.1 -c unix_socket_directories= -c max_connections=200" start ||
    { cat "$postgres_folder/log" >&2; return 1; }
  export COLOSSEUM_TEST_DATABASE_URL="postgres://colosseum:$password@127.0.0.1:$port/postgres"
}

start_postgres
