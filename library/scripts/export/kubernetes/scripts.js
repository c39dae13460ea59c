// deploy.sh and push-images.sh.
'use strict';

const { manifest } = require('partitura');
const { shellWord } = require('./text');

/** @import { Image, Options } from './model' */

const FAIL = `fail() {
  printf '%s\\n' "$*" >&2
  exit 1
}`;

/**
 * @param {Options} options
 * @param {boolean} pushes Whether there is a push-images.sh.
 * @returns {string}
 */
function deployScript({ name, namespace }, pushes) {
  const push = `
# push-images.sh keeps the original when it has put the registry's names in.
if [ $# -gt 0 ] || [ ! -f "$scripts/../kubernetes-resources/complete-original.yml" ]; then
  sh "$scripts/push-images.sh" "$@"
fi
`;
  const usage = `deploy.sh [--yes]${pushes ? ' [[REGISTRY/]USER/REPOSITORY]' : ''}`;
  return `#!/bin/sh
# Deploys ${name} to kubectl's current context. Usage: ${usage}
set -eu

${FAIL}

answer=
case \${1-} in -y | --yes) answer=y && shift ;; esac
[ $# -le ${pushes ? 1 : 0} ] || fail 'usage: ${usage}'
command -v kubectl >/dev/null || fail 'kubectl is not installed'
kubectl get --raw /version >/dev/null || fail 'kubectl cannot reach a cluster'
if [ -z "$answer" ]; then
  printf 'Deploy ${name} to "%s"? [y/N] ' "$(kubectl config current-context)" >&2
  read -r answer || :
fi
case $answer in y | Y | yes) ;; *) fail 'nothing was deployed' ;; esac

# KUBECONFIG may be relative, so the working folder stays as it is.
scripts=$(dirname "$0")
${pushes ? push : ''}
kubectl apply -f "$scripts/../kubernetes-resources/complete.yml"
kubectl get services${namespace === undefined ? '' : ` --namespace ${namespace}`} --selector app.kubernetes.io/part-of=${name}
`;
}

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
      sed -n 's/.*digest: \\(sha256:[0-9a-f]*\\).*/\\1/p' "$work/log" >"$work/digest"
      ;;
    *) fail 'pushing needs skopeo, podman, buildah or docker' ;;
  esac
  [ -s "$work/digest" ] || fail "$builder did not tell the digest of $target"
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

module.exports = { deployScript, pushScript };
