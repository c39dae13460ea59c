#!/bin/sh
# Starts or destroys the sshd of the folder "machine". Each can be repeated.
set -eu
machine=$PWD/machine

if [ -s "$machine/pid" ] && ps -p "$(cat "$machine/pid")" -o args= | grep -q sshd; then
  kill "$(cat "$machine/pid")"
fi
rm -rf "$machine"
[ "$1" = start ] || exit 0

sshd=$(PATH=$PATH:/usr/sbin:/usr/local/sbin command -v sshd) || { echo "sshd is not installed" >&2; exit 1; }
# Run by root, sshd wants the folder that its service would make.
[ "$(id -u)" != 0 ] || mkdir -p /run/sshd
mkdir -p "$machine/home"
ssh-keygen -q -t ed25519 -N '' -C '' -f "$machine/host_key"
ssh-keygen -q -t ed25519 -N '' -C '' -f "$machine/login_key"
cat >"$machine/config" <<END
HostKey "$machine/host_key"
AuthorizedKeysFile "$machine/login_key.pub"
PidFile "$machine/pid"
SetEnv "HOME=$machine/home"
KexAlgorithms curve25519-sha256
PasswordAuthentication no
KbdInteractiveAuthentication no
UsePAM no
StrictModes no
Subsystem sftp internal-sftp
END

# sshd cannot choose a free port, so random ones are tried. It writes its pid once it listens.
for _ in 1 2 3 4 5 6 7 8 9 10; do
  port=$((20000 + $(od -An -N2 -tu2 /dev/urandom) % 12000))
  : >"$machine/log"
  "$sshd" -f "$machine/config" -E "$machine/log" -o "ListenAddress 127.0.0.1:$port" </dev/null >/dev/null 2>&1 || break
  until [ -s "$machine/pid" ] || grep -q 'Cannot bind' "$machine/log"; do sleep 0.1; done
  if [ -s "$machine/pid" ]; then
    echo "$(id -un)@127.0.0.1:$port" >"$machine/destination"
    exit 0
  fi
done
cat "$machine/log" >&2
exit 1
