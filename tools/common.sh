# shellcheck shell=bash
# What the scripts in this folder share.  Sourced, not run.

checkout=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
export PG_CONFIG=${PG_CONFIG:-pg_config}
passed=0
failed=0

die() {
	printf '%s\n' "$@" >&2
	exit 1
}

# PostgreSQL refuses to run as root, so root hands the server to "nobody", who may
# not be able to read the checkout, root's PATH or root's TMPDIR.
unprivileged() {
	if [ "$EUID" = 0 ]; then
		(cd / && PATH=/usr/sbin:/usr/bin:/sbin:/bin runuser -u nobody -- "$@")
	else
		"$@"
	fi
}

# Prints the name of a new directory that only the server's user (and root) can enter.
scratch_directory() {
	local parent=${TMPDIR:-/tmp} directory
	unprivileged test -x "$parent" || parent=/tmp
	directory=$(mktemp -d "$parent/catalog.XXXXXX")
	hand_over "$directory"
	echo "$directory"
}

hand_over() {
	[ "$EUID" != 0 ] || chown -hR nobody "$@"
}

# Runs a make target of this checkout, free of the flags of a make that called us.
build() {
	MAKEFLAGS='' make -s -C "$checkout" "$@"
}

# check NAME COMMAND...: counts the command as one test, which passes if it succeeds.
check() {
	if "${@:2}"; then
		echo "ok      $1"
		passed=$((passed + 1))
	else
		echo "FAILED  $1"
		failed=$((failed + 1))
	fi
}

summarize() {
	echo "$passed passed, $failed failed"
	[ "$failed" = 0 ]
}

# copy_sources DIRECTORY: what a build and its tests need, without the objects.
copy_sources() {
	tar -c -C "$checkout" --exclude='*.[od]' \
		Makefile README.md catalog.control docs expected packaging sql src test tools | tar -x -C "$1"
}
