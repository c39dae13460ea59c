// The part of deploy.sh and undeploy.sh that compares the cluster with complete.yml. It needs only kubectl and awk.
'use strict';

const { OWNER_LABEL, UNNAMED } = require('../metadata');

const KINDS = 'deployments.apps,statefulsets.apps,horizontalpodautoscalers.autoscaling,services,ingresses.networking.k8s.io,'
  + 'networkpolicies.networking.k8s.io,secrets,persistentvolumeclaims';

// Prints lines of words, with "-" for one that is absent. It reads no Secret's data.
const FACTS = `{{define "facts"}}
{{- $id := print .kind "/" .metadata.name}}
{{- $labels := or .metadata.labels .metadata}}
{{- $notes := or .metadata.annotations .metadata}}
{{- $managed := eq (or (index $labels "app.kubernetes.io/managed-by") "-") "partitura"}}
object {{$id}} {{or (index $labels "${OWNER_LABEL}") "-"}} {{or (and $managed (index $labels "app.kubernetes.io/part-of")) "-"}}
{{- " "}}{{or (index $labels "app.kubernetes.io/name") "-"}} {{urlquery (or (index $notes "partitura/node") "-")}}
{{range .metadata.ownerReferences}}dependent {{$id}}
{{end}}{{range .metadata.managedFields}}manager {{$id}} {{urlquery (or .manager "-")}}
{{end}}{{if eq .kind "PersistentVolumeClaim"}}claim {{$id}} {{.spec.resources.requests.storage}} {{or .spec.storageClassName "-"}}
{{else if eq .kind "HorizontalPodAutoscaler"}}autoscaler {{.spec.scaleTargetRef.kind}}/{{.spec.scaleTargetRef.name}}
{{else if eq .kind "Deployment"}}{{range .spec.template.spec.volumes}}{{with .persistentVolumeClaim}}mount {{$id}} {{.claimName}}
{{end}}{{end}}{{else if eq .kind "StatefulSet"}}{{range .spec.volumeClaimTemplates}}template {{$id}} {{.metadata.name}}
{{- " "}}{{.spec.resources.requests.storage}} {{or .spec.storageClassName "-"}}
{{end}}{{end}}{{end}}
{{- if eq .kind "List"}}{{range .items}}{{template "facts" .}}{{end}}{{else}}{{template "facts" .}}{{end}}`;

const READ_FACTS = `
# A store is a Deployment's claim, or what the claims of a StatefulSet's replicas begin with.
function nameOf(id) { sub(/^[^\\/]*\\//, "", id); return id }
function claimID(name) { return "PersistentVolumeClaim/" name }
function isWorkload(id) { return id ~ /^(Deployment|StatefulSet)\\// }
function isClaim(id) { return id ~ /^PersistentVolumeClaim\\// }
function storeOf(id) { sub(/[0-9]+$/, "", id); return id }
function firstClaim(store) { return nameOf(store) (store ~ /-$/ ? "0" : "") }
function bytes(size,  unit, i) {
  unit = size; sub(/^[0-9.]+/, "", unit); size += 0
  # Not every awk has powers.
  for (i = unit == "" ? 0 : index("KMGTPE", toupper(substr(unit, 1, 1))); i > 0; i--) size *= unit ~ /i$/ ? 1024 : 1000
  return size
}
$1 == "object" && $2 !~ /^Namespace\\// {
  ids[side, ++count[side]] = $2; has[side, $2] = 1; label[side, $2] = $3; partOf[side, $2] = $4; about[side, $2] = $5
  if (side == "new") isNewName[$5] = 1
  if (isWorkload($2)) hasPod[side, $5] = 1
  if (isWorkload($2) && (side == "new" || ($3 == "-" && $4 == "${UNNAMED}"))) pods[$5, $6] += side == "new" ? 1 : -1
}
$1 == "autoscaler" && side == "new" { isAutoscaled[$2] = 1 }
$1 == "dependent" { isDependent[$2] = 1 }
$1 == "manager" { manages[$2, $3] = 1 }
$1 == "claim" { size[side, $2] = $3; class[side, $2] = $4; volume[side, $2] = about[side, $2] }
$1 == "mount" { store = claimID($3) }
$1 == "template" {
  store = claimID($3 "-" nameOf($2) "-"); size[side, store] = $4; class[side, store] = $5; volume[side, store] = $3
  templates[side, $2] = templates[side, $2] " " $3 " " bytes($4) " " $5
}
$1 == "mount" || $1 == "template" {
  if (user[side, store] == "") stores[side, ++storeCount[side]] = store
  user[side, store] = $2; hasVolume[side, $2] = 1
}`;

const OWNERSHIP = `
function ownerOf(id) { return label["old", id] != "-" ? label["old", id] : partOf["old", id] }
function isOurs(id,  set) {
  # The claims that a StatefulSet has made have no owner until these scripts label them.
  set = user["old", storeOf(id)]
  if (ownerOf(id) == "-") return set ~ /^StatefulSet/ && isOurs(set)
  if (label["old", id] != "-" || ownerOf(id) != "${UNNAMED}") return ownerOf(id) in isOurName
  # Without our label, all templates without a name have this one. Such resources are ours if they have just our pods.
  return (hasOurPods || "${UNNAMED}" in isOurName) && about["old", id] in isNewName
}
function isWanted(id) { return has["new", id] || (isClaim(id) && user["new", storeOf(id)] != "") }
# Only the folder, or only the name, vouches for a guess. That is in doubt if each of the two has a pod that the other lacks.
function reviewOwner(id,  owner) {
  owner = ownerOf(id) == "-" ? ownerOf(user["old", storeOf(id)]) : ownerOf(id)
  if (isGuess[owner] && isWorkload(id) && addsPod && !hasPod["new", about["old", id]] && !isPaused[about["old", id]]) print "doubtful", owner
  if (owner == application) { if (isWanted(id)) print "known", id; return }
  if (!isTold[owner]++) print "earlier", owner
  print "of-" owner, id
  if (isGuess[owner] && isClaim(id)) print "guessed-claim", owner
}
function reviewObsolete(id) {
  if (isDependent[id]) return
  if (isPaused[about["old", id]]) print (isWorkload(id) ? "paused" : "kept"), id
  else print (hasVolume["old", id] ? "gone-with-volume" : "gone"), id
}`;

const VOLUMES = `
function reviewClaim(id,  store, name) {
  store = storeOf(id)
  name = user["old", store] != "" ? volume["old", store] : volume["old", id]
  if (label["old", id] != application) print "label", id, (name == "-" ? volume["new", store] : name)
  print "claim", id
  exists[store] = 1
  if (!isWanted(id)) {
    print "unused", id
    if (user["old", store] == "") idle[name] = idle[name] == "" ? nameOf(id) : idle[name]
  } else if (!has["new", id]) {
    if (bytes(size["old", id]) < bytes(size["new", store])) print "resize", id, size["new", store]
    if (class["new", store] != "-" && class["new", store] != class["old", id]) print "reclass", id, class["new", store]
  }
}
# Finds a store in use that will no longer be, and that had the name of this one, or else its pod.
function strands(store, byName,  i, old, set) {
  for (i = 1; i <= storeCount["old"]; i++) {
    old = stores["old", i]; set = user["old", old]
    if (user["new", old] != "" || isReported[old] || !isOurs(set)) continue
    if (byName ? volume["old", old] != volume["new", store] : isNewVolume[volume["old", old]] || about["old", set] != about["new", user["new", store]]) continue
    print "stranded", firstClaim(old), firstClaim(store), set
    return isReported[old] = 1
  }
  return 0
}
function reviewStore(store,  old) {
  if (strands(store, 1) || user["old", store] != "" || strands(store, 0)) return
  old = idle[volume["new", store]]
  if (!exists[store] && old != "") print "stranded", old, firstClaim(store), "-"
}`;

const FINDINGS = `
END {
  for (i = split(remembered, names); i > 0; i--) isOurName[names[i]] = isGuess[names[i]] = 1
  isGuess[application] = !(application in isOurName)
  isOurName[application] = 1
  for (i = split(adopted, names); i > 0; i--) { isOurName[names[i]] = 1; isGuess[names[i]] = 0 }
  for (i = split(paused, names); i > 0; i--) isPaused[names[i]] = !hasPod["new", names[i]]
  for (i = 1; i <= count["new"]; i++) if (isWorkload(id = ids["new", i]) && !hasPod["old", about["new", id]]) addsPod = 1
  hasOurPods = 1
  for (pod in pods) if (pods[pod] != 0) hasOurPods = 0
  for (i = 1; i <= count["old"]; i++) {
    id = ids["old", i]
    if (!isOurs(id)) {
      # Pods of one name would also share their Services and network policies.
      if (isWanted(id) || (isWorkload(id) && ownerOf(id) != "-" && hasPod["new", about["old", id]])) print "foreign", id, ownerOf(id)
      continue
    }
    reviewOwner(id)
    if (isAutoscaled[id]) print "autoscaled", id
    if (has["new", id] && manages[id, "kubectl-client-side-apply"] && !manages[id, "partitura"]) print "client-side", id
    if (isClaim(id)) reviewClaim(id)
    else if (!has["new", id]) reviewObsolete(id)
    else print (templates["old", id] == templates["new", id] ? "current" : "recreate"), id
  }
  for (i = 1; i <= storeCount["new"]; i++) isNewVolume[volume["new", stores["new", i]]] = 1
  for (i = 1; i <= storeCount["new"]; i++) reviewStore(stores["new", i])
  for (i = 1; i <= count["new"]; i++) if (isWorkload(id = ids["new", i])) print "workload", id, about["new", id]
}`;

const SURVEY = `facts=$(cat <<'END_OF_TEMPLATE'
${FACTS}
END_OF_TEMPLATE
)

# Writes what it finds to $work/findings, each as a word, a resource and details.
survey() {
  kube create --dry-run=client --validate=false --filename "$resources" --output go-template="$facts" >"$work/new"
  kube get ${KINDS} \\
    --output go-template="$facts" >"$work/old"
  cat >"$work/survey.awk" <<'END_OF_PROGRAM'${READ_FACTS}${OWNERSHIP}${VOLUMES}${FINDINGS}
END_OF_PROGRAM
  awk -v application="$application" -v adopted="$adopted" -v remembered="$remembered" -v paused="$paused" \\
    -f "$work/survey.awk" side=new "$work/new" side=old "$work/old" >"$work/findings"
}

# found WORDS: prints the resources of the findings whose word matches.
found() {
  awk -v words="^($1)$" '$1 ~ words { print $2 }' "$work/findings"
}

# each WORDS COMMAND: runs the command for each such finding, with the resource and the details.
each() {
  awk -v words="^($1)$" '$1 ~ words' "$work/findings" | while read -r _ resource first second; do
    "$2" "$resource" "$first" "$second" </dev/null
  done
}`;

module.exports = { SURVEY };
