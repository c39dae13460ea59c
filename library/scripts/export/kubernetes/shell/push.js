// push-images.sh
'use strict';

const { manifest } = require('partitura');
const { shellWord } = require('../text');
const { FAIL } = require('./common');

/** @import { Image } from '../model' */

/**
 * @param {Image[]} images
 * @returns {string}
 */
function pushScript(images) {
  const calls = images.map(({ stack, name }) => ['push', stack, name, manifest(name).trimEnd()].map(shellWord).join(' '));
  return `#!/bin/sh
# Pushes the exported images, and puts their names and digests in complete.yml. Log in to the registry first.
# Usage: [BUILDER=skopeo|podman|buildah|docker] [TLS_VERIFY=false] push-images.sh [[REGISTRY/]USER/REPOSITORY]
set -eu
# The resources hold Secrets.
umask 077

${FAIL}

ask() {
  printf '%s: ' "$1" >&2
  read -r answer || fail 'no repository was given'
}

repository=\${1-}
if [ -z "$repository" ]; then
  ask 'Registry (empty for Docker Hub)' && repository=\${answer:-docker.io}
  ask 'User' && repository=$repository/$answer
  ask 'Repository' && repository=$repository/$answer
fi
case $repository in
  *[!A-Za-z0-9./:_-]* | [!A-Za-z0-9]* | */ | *//* | */*:*) fail 'expected [REGISTRY/]USER/REPOSITORY' ;;
esac
case \${repository%%/*} in *.* | *:* | localhost) ;; *) repository=docker.io/$repository ;; esac

builder=\${BUILDER-}
for candidate in skopeo podman buildah docker; do
  if [ -z "$builder" ] && command -v "$candidate" >/dev/null; then builder=$candidate; fi
done
verify=\${TLS_VERIFY:-true}
output=$(dirname "$0")/..
resources=$output/kubernetes-resources
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 130' INT TERM
if [ -f "$resources/complete-original.yml" ]; then
  cp "$resources/complete-original.yml" "$work/original"
else
  cp "$resources/complete.yml" "$work/original"
fi
cp "$work/original" "$work/pinned"

# push STACK NAME_IN_THE_ARCHIVE NAME_AS_YAML
push() {
  target=$repository:$1
  printf 'Pushing %s\\n' "$target" >&2
  # Not all of these programs read a compressed archive.
  gunzip -c "$output/docker/$1.tar.gz" >"$work/image.tar"
  case $builder in
    skopeo)
      skopeo copy --dest-tls-verify="$verify" --digestfile "$work/digest" "docker-archive:$work/image.tar" "docker://$target"
      ;;
    podman | buildah)
      image=$("$builder" pull --quiet "docker-archive:$work/image.tar")
      "$builder" push --tls-verify="$verify" --digestfile "$work/digest" "$image" "docker://$target"
      ;;
    docker)
      docker load --input "$work/image.tar"
      docker tag "$2" "$target"
      docker push "$target" >"$work/log"
      docker image inspect --format '{{range .RepoDigests}}{{println .}}{{end}}' "$target" |
        awk -F @ -v name="$repository" '$1 == name || "docker.io/" $1 == name { print $2 }' >"$work/digest"
      # An image that was pushed there before may have several, and then only the status line tells which is new.
      [ "$(grep -c . "$work/digest")" = 1 ] || awk -v tag="$1:" '$1 == tag && $2 == "digest:" { print $3 }' "$work/log" >"$work/digest"
      ;;
    *) fail 'pushing needs skopeo, podman, buildah or docker' ;;
  esac
  [ -s "$work/digest" ] || fail "$builder did not report the digest of $target"
  OLD="        image: $3" NEW="        image: \\"$target@$(cat "$work/digest")\\"" awk '
    $0 == ENVIRON["OLD"] { held = $0; next }
    held != "" && /^ *imagePullPolicy: Never$/ { held = ENVIRON["NEW"]; sub(/Never/, "IfNotPresent") }
    held != "" { print held; held = "" }
    { print }
    END { if (held != "") print held }' "$work/pinned" >"$work/next"
  mv "$work/next" "$work/pinned"
}

${calls.join('\n')}

cp "$work/original" "$resources/complete-original.yml"
cp "$work/pinned" "$resources/complete.yml"
`;
}

module.exports = { pushScript };
