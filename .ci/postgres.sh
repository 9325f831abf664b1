# shellcheck shell=sh
# Source this file to get a private PostgreSQL on loopback, as root or as a
# normal user. It installs Debian's server if there is none, exports
# ASSETMCP_POSTGRES_URL, and defines stop_postgres, which removes the cluster:
#
#	. .ci/postgres.sh
#	trap stop_postgres EXIT

postgres_find() {
	for postgres_bin in $(printf '%s\n' /usr/lib/postgresql/*/bin | sort -rV) "$(dirname "$(command -v initdb)")"; do
		if [ -x "$postgres_bin/initdb" ]; then return 0; fi
	done
	return 1
}

postgres_install() {
	set -- env DEBIAN_FRONTEND=noninteractive apt-get -qq
	if [ "$(id -u)" != 0 ]; then set -- sudo -n "$@"; fi
	"$@" update && "$@" install -y --no-install-recommends postgresql >/dev/null
}

# The server refuses to run as root.
postgres_run() (
	cd "$postgres_dir" || exit
	if [ "$(id -u)" = 0 ]; then exec runuser -u nobody -- "$@"; fi
	exec "$@"
)

stop_postgres() {
	if [ -z "${postgres_dir:-}" ]; then return 0; fi
	if [ -f "$postgres_dir/data/postmaster.pid" ]; then
		postgres_run "$postgres_bin/pg_ctl" stop -s -D data -m immediate || return
	fi
	rm -rf "$postgres_dir"
	unset postgres_dir ASSETMCP_POSTGRES_URL
}

postgres_random() { od -An -N4 -tu4 /dev/urandom | tr -d ' '; }

postgres_start() {
	if ! postgres_find && ! { postgres_install && postgres_find; }; then
		echo "PostgreSQL is missing and could not be installed: apt-get install postgresql" >&2
		return 1
	fi
	# Not in TMPDIR, which the server's user may be unable to enter.
	postgres_dir=$(mktemp -d /tmp/assetmcp-postgres.XXXXXX) || return
	# Other users of the machine can reach loopback, hence a password.
	postgres_password=$(postgres_random)$(postgres_random)$(postgres_random)$(postgres_random)
	echo "$postgres_password" >"$postgres_dir/password"
	if [ "$(id -u)" = 0 ]; then chown -R nobody "$postgres_dir" || return; fi
	postgres_run env LC_ALL=C "$postgres_bin/initdb" -D data -U assetmcp -A scram-sha-256 --pwfile=password \
		-E UTF8 --no-sync >/dev/null || return

	# A port may be taken, so try a few, all below the ephemeral range.
	for _ in 1 2 3 4 5; do
		postgres_port=$((20000 + $(postgres_random) % 10000))
		if postgres_run env LC_ALL=C "$postgres_bin/pg_ctl" start -s -w -D data -l log \
			-o "-h 127.0.0.1 -p $postgres_port -k '' -c fsync=off -c max_connections=200"; then
			export ASSETMCP_POSTGRES_URL="postgres://assetmcp:$postgres_password@127.0.0.1:$postgres_port/postgres?sslmode=disable"
			return 0
		fi
	done
	cat "$postgres_dir/log" >&2
	return 1
}

postgres_start || {
	stop_postgres
	false
}
