// deploy.sh: refuses what would do harm, shows what it will remove, tries everything on the server, applies it and waits.
'use strict';

const { OWNER_LABEL } = require('../metadata');
const { REMEMBER, SHARED_FLAGS, preamble } = require('./common');

/** @import { Options } from '../model' */

const REFUSALS = `tell_of_foreign() {
  if [ "$2" = - ]; then
    say "$1 was not made for any application. If it is meant for this one, run:" \\
      "  $kubectl label $1 ${OWNER_LABEL}=$application"
  else
    say "$1 belongs to the application \\"$2\\". If that is this one under an earlier name, give --adopt $2."
  fi
}

tell_of_class() {
  say "$1 cannot change to the storage class \\"$2\\". Keep its class, or deploy to another namespace and copy the data."
}

# tell_of_stranded OLD_CLAIM NEW_CLAIM WORKLOAD
tell_of_stranded() {
  say "The data in the claim $1 would be left behind, as its pod would use $2 instead." \\
    "These commands stop the pod, and reserve its volume for $2, which must not exist yet or ask for more space:"
  [ "$3" = - ] || say "  $kubectl delete --ignore-not-found --cascade=foreground $3 &&"
  cat >&2 <<END
  volume=\\$($kubectl get pvc $1 --output 'jsonpath={.spec.volumeName}') &&
  kubectl patch pv "\\$volume" --patch '{"spec":{"persistentVolumeReclaimPolicy":"Retain"}}' &&
  $kubectl delete pvc $1 &&
  kubectl patch pv "\\$volume" --patch '{"spec":{"claimRef":{"name":"$2","uid":null,"resourceVersion":null}}}'
END
}

refuse_harm() {
  kubectl="kubectl\${namespace:+ --namespace $namespace}"
  if [ -n "$(found foreign)" ]; then
    each foreign tell_of_foreign
    case $application in *.*) say 'A template without a template_name gets a new name whenever it changes.' ;; esac
    fail "nothing was deployed; to run $application beside what is there, make it with -a namespace=NAME"
  fi
  each reclass tell_of_class
  [ -z "$(found reclass)" ] || fail 'nothing was deployed'
  if ! "$takes_new_claims" && [ -n "$(found stranded)" ]; then
    each stranded tell_of_stranded
    say 'Then run deploy.sh with --new-claims. On its own, that flag starts with empty volumes and keeps the old claims.'
    fail 'nothing was deployed'
  fi
}`;

const CHANGES = `# documents WHICH: prints the "namespace" of complete.yml, the "rest", or the rest for a "trial". The server
# lets no StatefulSet change its claim templates, so one that will be made anew is tried under another name.
documents() {
  RECREATED=" $(found recreate | tr '\\n' ' ')" awk -v which="$1" -v scaled="$scaled" '
    BEGIN { for (i = split(scaled, words); i > 0; i -= 2) replicas[words[i - 1]] = words[i] }
    function flush() { if ((kind == "Namespace") == (which == "namespace")) printf "%s---\\n", text; text = "" }
    /^---$/ { flush(); next }
    /^kind: / { kind = $2 }
    /^  name: / {
      name = $2; gsub(/"/, "", name); id = kind "/" name
      if (which == "trial" && index(ENVIRON["RECREATED"], " " id " ")) $0 = "  name: " name "-try"
    }
    /^spec:$/ && id in replicas { $0 = $0 "\\n  replicas: " replicas[id] }
    { text = text $0 "\\n" }
    END { flush() }' "$resources"
}

apply() {
  kube apply --server-side --field-manager=partitura --force-conflicts --filename - "$@"
}

# A namespace may be shared, so one that exists stays as it is. Nothing can be tried in one that does not.
create_namespace() {
  if [ -n "$namespace" ] && known=$(kubectl get namespace "$namespace" --ignore-not-found --output name 2>/dev/null) && [ -z "$known" ]; then
    documents namespace | kubectl create --filename -
  fi
}

# Takes over the fields of a client-side apply, which would else stay beside ours. No value changes.
take_over_fields() {
  # shellcheck disable=SC2016
  entry=/metadata/managedFields/$(kube get "$1" --output \\
    go-template='{{range $at, $entry := .metadata.managedFields}}{{if eq $entry.manager "kubectl-client-side-apply"}}{{$at}}{{end}}{{end}}')
  kube patch "$1" --type json --patch '[
    {"op": "test", "path": "'"$entry"'/manager", "value": "kubectl-client-side-apply"},
    {"op": "replace", "path": "'"$entry"'/manager", "value": "partitura"},
    {"op": "replace", "path": "'"$entry"'/operation", "value": "Apply"}]' >/dev/null
}

# What has an autoscaler has no number in complete.yml, and would fall back to 1. At 0 no autoscaler acts.
keep_replicas() {
  for workload in $(found autoscaled); do
    replicas=$(kube get "$workload" --output 'jsonpath={.spec.replicas}')
    scaled="$scaled $workload $((replicas > 0 ? replicas : 1))"
  done
}

pause() {
  kube scale --replicas=0 "$1"
}

# resize CLAIM SIZE [FLAG]
resize() {
  kube patch "$1" --patch '{"spec":{"resources":{"requests":{"storage":"'"$2"'"}}}}' \${3:+"$3"}
}

try_resize() {
  resize "$1" "$2" --dry-run=server >/dev/null ||
    fail 'nothing was deployed; a claim can grow once it is bound, if its storage class allows that'
}

# Its pods keep running, and the new StatefulSet adopts them.
remove_without_pods() {
  if "$has_controllers"; then kube delete --cascade=orphan --timeout="\${timeout}s" "$1"; else remove "$1"; fi
}`;

const ROLLOUT = `# await WORKLOAD POD
await() {
  left=$((deadline - $(date +%s)))
  kube rollout status --timeout="$((left > 3 ? left : 3))s" "$1" || printf '%s %s\\n' "$1" "$2" >>"$work/failed"
}

# shellcheck disable=SC2016
tell_of_failure() {
  say '' "$1 did not start."
  kube get pods --selector "app=$2" --output go-template='{{range .items}}{{$pod := .metadata.name}}
    {{- range .status.conditions}}{{if and (eq .status "False") .message}}  {{$pod}}: {{.message}}{{"\\n"}}{{end}}{{else}}  {{$pod}}: {{.status.phase}}{{"\\n"}}{{end}}
    {{- range .status.containerStatuses}}{{$container := .name}}
      {{- with .state.waiting}}  {{$pod}}, container {{$container}}: {{.reason}}{{with .message}}: {{.}}{{end}}{{"\\n"}}{{end}}
      {{- with .lastState.terminated}}  {{$pod}}, container {{$container}}: last ended with status {{.exitCode}} ({{.reason}}){{"\\n"}}{{end}}
    {{- end}}{{end}}' >&2 || :
  kube get "$1" --output go-template='{{range .status.conditions}}{{if eq .type "ReplicaFailure"}}  {{.message}}{{"\\n"}}{{end}}{{end}}' >&2 || :
  kube get events --field-selector "type=Warning,involvedObject.name=\${1#*/}" --output go-template='{{range .items}}  {{.message}}{{"\\n"}}{{end}}' >&2 || :
  say "  For its output, run: $kubectl logs --all-containers --selector app=$2"
}

await_rollout() {
  if ! "$has_controllers"; then
    say 'The resources are stored, but no pod will start: this API server has no nodes and no controllers.'
    return
  fi
  deadline=$(($(date +%s) + timeout))
  each workload await
  # StatefulSets have made their claims by now.
  if found workload | grep -q ^StatefulSet/; then
    survey
    each label label_claim
  fi
  [ -f "$work/failed" ] || return 0
  while read -r workload pod; do tell_of_failure "$workload" "$pod" </dev/null; done <"$work/failed"
  fail "$application was applied, but not all of it has started"
}`;

const PUSH = `
# push-images.sh keeps the original when it has put the registry's names in.
if [ -n "$repository" ] || [ ! -f "$scripts/../kubernetes-resources/complete-original.yml" ]; then
  sh "$scripts/push-images.sh" "$repository"
fi`;

/**
 * @param {Options} options
 * @param {boolean} pushes Whether there is a push-images.sh.
 * @returns {string}
 */
function deployScript(options, pushes) {
  const usage = `deploy.sh [--yes] [--no-wait] [--new-claims] [--timeout SECONDS] [--adopt NAME]${pushes ? ' [[REGISTRY/]USER/REPOSITORY]' : ''}`;
  const flags = ['--no-wait          do not wait for the pods to start', '--new-claims       deploy even if data stays behind in claims that are no longer used'];
  return `${preamble(options, `Deploys ${options.owner} to kubectl's current context.`, usage, flags)}

${REFUSALS}

${CHANGES}

${ROLLOUT}

waits=true
scaled=
takes_new_claims=false${pushes ? '\nrepository=' : ''}
while [ $# -gt 0 ]; do
  case $1 in
${SHARED_FLAGS}
    --no-wait) waits=false ;;
    --new-claims) takes_new_claims=true ;;${pushes ? '\n    [!-]*) [ -z "$repository" ] || fail "$usage"; repository=$1 ;;' : ''}
    *) fail "$usage" ;;
  esac
  shift
done

connect
survey
refuse_harm
each earlier tell_of_earlier
show "These are part of $application already, and will be updated:" known
show 'These have a count of 0, and will be stopped:' paused
show "These are no longer part of $application, and will be removed:" 'gone|gone-with-volume'
refuse_guess doubtful 'nothing was deployed'
show 'These claims are no longer used, and stay with their data:' unused
show 'These claims will grow:' resize
confirm "Deploy $application to" 'nothing was deployed'
${pushes ? PUSH : ''}
create_namespace
each client-side take_over_fields
each resize try_resize
documents trial | apply --dry-run=server >/dev/null || fail 'nothing was deployed, as the server would refuse a resource'
${REMEMBER}
keep_replicas
each label label_claim
each paused pause
each gone-with-volume remove_with_pods
each resize resize
each recreate remove_without_pods
documents rest | apply
each gone remove
if "$waits"; then await_rollout; fi
if grep -q '^object Service/' "$work/new"; then kube get services --selector "${OWNER_LABEL}=$application"; fi
`;
}

module.exports = { deployScript };
