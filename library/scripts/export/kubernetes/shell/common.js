// What the shell scripts share.
'use strict';

const { OWNER_LABEL } = require('../metadata');
const { SURVEY } = require('./survey');

/** @import { Options } from '../model' */

const FAIL = `fail() {
  printf '%s\\n' "$*" >&2
  exit 1
}`;

const FUNCTIONS = `${FAIL}

say() {
  printf '%s\\n' "$@" >&2
}

kube() {
  kubectl \${namespace:+--namespace "$namespace"} "$@"
}

# show HEADING WORDS: lists the resources of some findings, if there are any.
show() {
  [ -z "$(found "$2")" ] || say "$1" "$(found "$2" | sed 's/^/  /')"
}

tell_of_earlier() {
  show "These were deployed as \\"$1\\". Go on only if that was this application, and not another:" "of-$1"
}

# refuse_guess WORDS REFUSAL: another template may have had the name or the folder, so --yes does not answer for such findings.
refuse_guess() {
  [ -n "$answer" ] && [ -n "$(found "$1")" ] || return 0
  say "They may be those of another template with the same $remedy."
  fail "$2; if they are this application's, give$(found "$1" | sort -u | sed 's/^/ --adopt /' | tr -d '\\n')"
}

# confirm QUESTION REFUSAL
confirm() {
  if [ -z "$answer" ]; then
    printf '%s "%s"? [y/N] ' "$1" "$(kubectl config current-context)" >&2
    read -r answer || :
  fi
  case $answer in y | Y | yes) ;; *) fail "$2" ;; esac
}

connect() {
  case $timeout in '' | 0* | *[!0-9]*) fail '--timeout takes a number of seconds' ;; esac
  case $adopted in *[!a-z0-9.\\ -]*) fail '--adopt takes the name of an application' ;; esac
  command -v kubectl >/dev/null || fail 'kubectl is not installed'
  kubectl get --raw /version >/dev/null || fail 'kubectl cannot reach a cluster'
  work=$(mktemp -d)
  trap 'rm -rf "$work"' EXIT
  trap 'exit 130' INT TERM
  # An API server on its own has neither, and nothing there ever finishes a deletion or a rollout.
  has_controllers=true
  if signs=$(kubectl get nodes,serviceaccounts --namespace kube-system --output name 2>/dev/null) && [ -z "$signs" ]; then
    has_controllers=false
  fi
}

label_claim() {
  kube label --overwrite "$1" "${OWNER_LABEL}=$application" "app.kubernetes.io/name=$2" >/dev/null
}

remove() {
  kube delete --ignore-not-found --wait="$has_controllers" --timeout="\${timeout}s" "$1"
}

# Its pods must have let go of their volumes before others take them.
remove_with_pods() {
  if "$has_controllers"; then kube delete --ignore-not-found --cascade=foreground --timeout="\${timeout}s" "$1"; else remove "$1"; fi
}`;

/** The cases of the loop over the arguments that both scripts have. */
const SHARED_FLAGS = `    -y | --yes) answer=y ;;
    --adopt) [ $# -gt 1 ] || fail "$usage"; adopted="$adopted $2"; shift ;;
    --timeout) [ $# -gt 1 ] || fail "$usage"; timeout=$2; shift ;;
    --timeout=*) timeout=\${1#*=} ;;
    -h | --help) printf '%s\\n' "$usage" "$help"; exit ;;`;

/** Before anything gets its label. */
const REMEMBER = `
grep -qsxF "$application" "$history" || printf '%s\\n' "$application" >>"$history" || :`;

/**
 * @param {Options} options
 * @param {string} purpose
 * @param {string} usage
 * @param {string[]} flags A line of help for each of the script's own.
 * @returns {string} All that comes before a script's own functions.
 */
function preamble({ owner, isUnnamed, namespace, paused }, purpose, usage, flags) {
  const help = [
    '--yes              do not ask',
    ...flags,
    '--timeout SECONDS  how long to wait (600)',
    '--adopt NAME       count the resources of the application NAME as those of this one',
  ];
  // A template without a name is known by its content, so it has had other names.
  const earlier = isUnnamed ? `${owner.split('.')[0]}[.].*` : owner;
  return `#!/bin/sh
# ${purpose}
set -eu
usage='usage: ${usage}'
help='${help.map((line) => `  ${line}`).join('\n')}'

application='${owner}'
namespace='${namespace ?? ''}'
# The pods that have a count of 0.
paused='${paused.join(' ')}'
# KUBECONFIG may be relative, so the working folder stays as it is.
scripts=$(dirname "$0")
resources=$scripts/../kubernetes-resources/complete.yml
answer=
adopted=
remembered=
timeout=600
# What this folder has deployed.
history=$scripts/../.deployed
[ ! -f "$history" ] || remembered=$(grep -x '${earlier}' "$history" | tr '\\n' ' ')
remedy='${isUnnamed ? 'file name. Then generate this one into a folder of its own' : 'name. Then generate this one with -a name=NAME'}'

${FUNCTIONS}

${SURVEY}`;
}

module.exports = { FAIL, REMEMBER, SHARED_FLAGS, preamble };
