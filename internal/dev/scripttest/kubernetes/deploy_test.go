package kubernetes_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

const (
	deploy   = "out/output/scripts/deploy.sh"
	undeploy = "out/output/scripts/undeploy.sh"
	allKinds = "deployments,statefulsets,services,secrets,persistentvolumeclaims"
)

// tenant is a project that deploys to a namespace of a cluster.
type tenant struct {
	*project
	namespace string
}

func newTenant(t *testing.T, cluster []string, namespace string) tenant {
	t.Helper()
	p := tenant{newProject(t, "shop"), namespace}
	p.env = append(p.env, cluster...)
	p.write("args", "-a namespace="+namespace)
	return p
}

func (p *project) edit(old, replacement string) {
	p.Helper()
	p.has(p.read("app.yaml"), old)
	p.write("app.yaml", strings.Replace(p.read("app.yaml"), old, replacement, 1))
	p.compile()
}

func (p tenant) kubectl(arguments ...string) string {
	p.Helper()
	return p.run("kubectl", append([]string{"--namespace", p.namespace}, arguments...)...)
}

func (p tenant) field(resource, path string) string {
	p.Helper()
	return p.kubectl("get", resource, "--output", "jsonpath={"+path+"}")
}

func (p tenant) names() string {
	p.Helper()
	return strings.Join(strings.Fields(p.field(allKinds, ".items[*].metadata.name")), " ")
}

// script returns all that a script prints, which must end as wanted.
func (p tenant) script(succeeds bool, script string, arguments ...string) string {
	p.Helper()
	stdout, stderr, err := p.try(p.path(script), arguments...)
	if (err == nil) != succeeds {
		p.Fatalf("%s %q: %v\n%s%s", script, arguments, err, stdout, stderr)
	}
	return stdout + stderr
}

// deploys generates with these arguments, and deploys.
func (p tenant) deploys(arguments ...string) string {
	p.Helper()
	p.generate(arguments...)
	return p.script(true, deploy, "--yes", "--no-wait")
}

// isRefused generates with these arguments, and checks that deploy.sh fails and changes nothing.
func (p tenant) isRefused(arguments ...string) string {
	p.Helper()
	p.generate(arguments...)
	state := func() string { return p.field(allKinds, ".items[*]['metadata.uid','metadata.labels','spec','data']") }
	before := state()
	messages := p.script(false, deploy, "--yes", "--no-wait")
	p.has(messages, "nothing was deployed")
	p.equal("the cluster", state(), before)
	return messages
}

// deployAsReleased applies what the first release made of the shop, in the way that it did.
func (p tenant) deployAsReleased(samples ...string) {
	p.Helper()
	p.run("kubectl", "create", "namespace", p.namespace)
	for _, sample := range samples {
		file, err := filepath.Abs(filepath.Join("testdata", "released", sample+".yml"))
		p.check(err)
		p.kubectl("apply", "--filename", file)
	}
}

func asksFirst(p tenant) {
	p.generate()
	p.stdin = "n\n"
	p.has(p.script(false, deploy), "\"test\"? [y/N] nothing was deployed\n")
	p.equal("what is there", p.names(), "")
	p.has(p.script(false, deploy, "--wait"), "usage: deploy.sh")
	p.stdin = "y\n"
	first := p.script(true, deploy)
	p.has(first, "ClusterIP")
	p.has(first, "no pod will start")
}

func appliesEachChange(p tenant) {
	p.deploys("-a", "public=dns")
	p.edit("{port: 53}}}", "{port: 53}}, second: {properties: {port: 53, protocol: udp}}}")
	large := strings.Repeat("x", 100_000)
	p.edit("{LOGIN: plain}", fmt.Sprintf("{LOGIN: {get_input: password}, PASSWORD: a%s, TOKEN: b%s}", large, large))
	p.edit("edge: {type: Compute}", `edge: {type: Compute, requirements: [local_storage: {node: zones, relationship: {type: AttachesTo, properties: {location: /zones}}}]}
    zones: {type: BlockStorage, properties: {name: zones, size: 1 GB}}`)
	p.deploys()
	p.equal("the Service", p.field("service/dns-service", ".spec.type"), "ClusterIP")
	p.equal("the protocols", p.field("service/dns-service", ".spec.ports[*].protocol"), "TCP UDP")
	p.equal("the strategy", p.field("deployment/dns-deployment", ".spec.strategy"), `{"type":"Recreate"}`)
	p.equal("the length of the token", fmt.Sprint(len(p.field("secret/dns-secret", `.data.dns\.TOKEN`))), "133336")
}

func triesEverythingFirst(p tenant) {
	p.deploys()
	// The server would take the Secret, but a claim that is not bound cannot grow.
	p.has(p.isRefused("-i", "password=another", "-i", "size=2 GiB"), "as the server would refuse a resource")
}

func rollsOnASecret(p tenant) {
	generations := func() string { return p.field("deployments", ".items[*].metadata.generation") }
	p.deploys()
	p.deploys()
	p.equal("the generations", generations(), "1 1")
	p.deploys("-i", "password=another")
	p.equal("the generations", generations(), "2 1")
}

func leavesOthersAlone(p tenant, cluster []string) {
	p.deploys()
	other := newTenant(p.T, cluster, p.namespace)
	other.edit("{name: data,", "{name: others,")
	p.has(other.isRefused(), `PersistentVolumeClaim/data-claim belongs to the application "app.`)
	p.has(other.isRefused("-a", "name=blog"), `Deployment/db-deployment belongs to the application "app.`)
	// A StatefulSet has another name, but its pods have the same label.
	p.has(other.isRefused("-a", "name=blog", "-i", "replicas=2"), `Deployment/db-deployment belongs to the application "app.`)
	other.generate("-a", "name=blog")
	p.has(other.script(true, undeploy, "--yes", "--delete-claims"), "There is nothing of blog to remove.")

	owner := p.field("service/db-service", ".metadata.labels.partitura/application")
	other.script(true, deploy, "--yes", "--adopt", owner)
	p.equal("the owners", p.field(allKinds, ".items[*].metadata.labels.partitura/application"), strings.TrimSpace(strings.Repeat("blog ", 6)))

	p.kubectl("create", "secret", "generic", "dns-secret")
	other.edit("LOGIN: plain", "TOKEN: plain")
	p.has(other.isRefused("-a", "name=blog"), "Secret/dns-secret was not made for any application")
}

// A folder remembers a template without a name, but another with that file name may be generated into it.
func doubtsItsFolder(p tenant) {
	p.deploys()
	first := p.field("service/db-service", ".metadata.labels.partitura/application")
	p.edit("{name: data,", "{name: others,")
	p.generate()
	shown := p.script(false, deploy)
	p.has(shown, fmt.Sprintf("These were deployed as %q. Go on only if", first))
	p.has(shown, "  PersistentVolumeClaim/data-claim\n")
	p.has(p.script(false, undeploy, "--yes", "--delete-claims"), "nothing was removed; if they are this application's, give --adopt "+first+"\n")

	p.edit("    dns:", "    blog:")
	p.has(p.isRefused(), "give --adopt "+first+"\n")
	p.has(p.script(false, undeploy, "--yes"), "nothing was removed")
	p.stdin = "y\n"
	p.has(p.script(true, deploy), "will be removed:\n  Deployment/dns-deployment\n")
	p.equal("what is there", p.names(), "blog-deployment db-deployment blog-service db-service db-secret data-claim")
}

func showsWhatANamesakeHas(p tenant, cluster []string) {
	p.lacks(p.deploys("-a", "name=shop"), "already")
	other := newTenant(p.T, cluster, p.namespace)
	other.edit("    dns:", "    blog:")
	other.generate("-a", "name=shop")
	shown := other.script(false, deploy)
	p.has(shown, "part of shop already, and will be updated:\n  Deployment/db-deployment\n  Service/db-service\n  Secret/db-secret\n  PersistentVolumeClaim/data-claim\n")
	p.has(shown, "will be removed:\n  Deployment/dns-deployment\n  Service/dns-service\n")
	p.has(shown, "[y/N] nothing was deployed")

	// Only the name says that the two are one, and --yes does not vouch for it.
	p.has(other.isRefused("-a", "name=shop"), "with -a name=NAME.\nnothing was deployed; if they are this application's, give --adopt shop\n")
	p.has(other.script(false, undeploy, "--yes", "--delete-claims"), "nothing was removed")
	other.script(true, deploy, "--yes", "--no-wait", "--adopt", "shop")
	// A folder that has deployed the application needs no such word.
	p.deploys("-a", "name=shop")
	p.equal("the pods", p.field("deployments", ".items[*].metadata.name"), "db-deployment dns-deployment")
}

func pausesAtACountOfZero(p tenant) {
	p.edit("max_instances: 5", "min_instances: 0, max_instances: 5")
	p.deploys()
	before := p.field(allKinds, ".items[*].metadata.uid")
	p.has(p.deploys("-i", "replicas=0"), "will be stopped:\n  Deployment/db-deployment\n")
	p.equal("the replicas", p.field("deployments", ".items[*].spec.replicas"), "0 1")
	p.deploys()
	p.equal("the replicas", p.field("deployments", ".items[*].spec.replicas"), "1 1")
	p.equal("the resources", p.field(allKinds, ".items[*].metadata.uid"), before)
	p.generate("-i", "replicas=0")
	p.script(true, undeploy, "--yes")
	p.equal("what is there", p.names(), "data-claim")
}

func keepsReplicasUnderAnAutoscaler(p tenant) {
	p.edit("{mem_size:", "{num_cpus: 1, mem_size:")
	p.deploys("-i", "replicas=3")
	p.deploys("-a", "autoscale=true")
	p.equal("the replicas", p.field("statefulset/db", ".spec.replicas"), "3")
	// A larger volume makes the StatefulSet anew.
	p.kubectl("scale", "statefulset/db", "--replicas=4")
	p.deploys("-a", "autoscale=true", "-i", "size=2 GiB")
	p.equal("the replicas and the size", p.field("statefulset/db", ".spec.replicas} {.spec.volumeClaimTemplates[0].spec.resources.requests.storage"), "4 2Gi")
}

func removesWhatIsGone(p tenant) {
	p.deploys()
	p.kubectl("create", "secret", "generic", "strangers")
	text := p.read("app.yaml")
	p.edit(text[strings.Index(text, "    db:"):strings.Index(text, "    dns:")], "")
	p.generate()
	shown := p.script(false, deploy)
	p.has(shown, "will be removed:\n  Deployment/db-deployment\n  Service/db-service\n  Secret/db-secret\n")
	p.has(shown, "stay with their data:\n  PersistentVolumeClaim/data-claim\n")
	p.has(p.names(), "db-deployment")
	p.deploys()
	p.equal("what is there", p.names(), "dns-deployment dns-service strangers data-claim")

	p.has(p.script(false, undeploy), "nothing was removed")
	p.script(true, undeploy, "--yes")
	p.equal("what is there", p.names(), "strangers data-claim")
	p.equal("the claim's end", p.field("pvc/data-claim", ".metadata.deletionTimestamp"), "")
	p.script(true, undeploy, "--yes", "--delete-claims")
	p.equal("what is there", p.names(), "strangers")
}

func strandsNoData(p tenant) {
	p.deploys()
	p.has(p.isRefused("-i", "replicas=2"), "The data in the claim data-claim would be left behind, as its pod would use data-db-0 instead.")
	p.write("app.yaml", strings.Replace(p.read("app.yaml"), "{node: data,", "{node: disk,", 1))
	p.edit("    data: {", "    disk: {")
	p.has(p.isRefused(), "would use disk-claim instead")
	p.script(true, deploy, "--yes", "--new-claims")
	p.has(p.names(), "data-claim disk-claim")
	p.script(true, undeploy, "--yes")
	p.has(p.isRefused("-i", "replicas=2"), "The data in the claim disk-claim would be left behind")
}

// The release left the Deployment with the data running beside the StatefulSet.
func findsDataThatTheReleaseStranded(p tenant) {
	p.deployAsReleased("deployments", "statefulset")
	p.kubectl("label", "--overwrite", "pvc/data-claim", "deployment/db-deployment", "app.kubernetes.io/part-of=shop")
	p.has(p.isRefused("-a", "name=shop", "-i", "replicas=2"), "The data in the claim data-claim would be left behind")
}

func takesOverFromTheRelease(p tenant, cluster []string) {
	p.deployAsReleased("deployments")
	const identity = ".items[*]['metadata.uid','spec.clusterIP']"
	before, nodePort := p.field(allKinds, identity), p.field("service/dns-service", ".spec.ports[0].nodePort")

	// Another template without a name has a node "db" too.
	other := newTenant(p.T, cluster, p.namespace)
	other.edit("    dns:", "    blog:")
	p.has(other.isRefused(), `belongs to the application "application". If that is this one under an earlier name, give --adopt application.`)

	// A variable that turns secret must lose its plain value.
	p.edit("LOGIN: plain", "LOGIN: {get_input: password}")
	p.lacks(p.deploys("-a", "public=dns"), "will be removed")
	p.kubectl("delete", "secret/dns-secret")
	p.equal("the resources", p.field(allKinds, identity), before)
	p.equal("the node port", p.field("service/dns-service", ".spec.ports[0].nodePort"), nodePort)
	p.lacks(p.field("deployment/dns-deployment", ".spec.template.spec.containers[0].env"), "plain")
	// That annotation held a copy of the Secret.
	p.lacks(p.field(allKinds, ".items[*].metadata.annotations"), "last-applied")
}

func TestTheDigestOfSecretsNeedsTheKey(t *testing.T) {
	t.Parallel()
	p := newProject(t, "shop")
	digest := func(arguments ...string) string {
		p.generate(arguments...)
		return textAt(p.resources()["Deployment/db-deployment"], "spec", "template", "metadata", "annotations", "partitura/secrets")
	}
	first := digest()
	p.equal("the digest", digest(), first)
	p.lacks(digest("-i", "password=another"), first)
	p.env = append(p.env, "PARTITURA_KEY=the key of somebody who has the template and guesses right")
	p.lacks(digest(), first)
}

// Without a digest, an image keeps its name when it is built anew.
func TestAChangedImageRestartsItsPods(t *testing.T) {
	t.Parallel()
	p := newProject(t, "lamp")
	templates := func(arguments ...string) (web, db string) {
		p.generate(arguments...)
		all := p.resources()
		return fmt.Sprint(at(all["Deployment/web-app-deployment"], "spec", "template")), fmt.Sprint(at(all["Deployment/db-deployment"], "spec", "template"))
	}
	firstWeb, firstDB := templates()
	web, db := templates("-i", "title=Other")
	p.lacks(web, firstWeb)
	p.equal("the database's pod", db, firstDB)
	p.write("site/index.php", "changed")
	p.compile()
	web, db = templates()
	p.lacks(web, firstWeb)
	p.equal("the database's pod", db, firstDB)
}

func TestAnUnnamedApplicationIsKnownByItsTemplate(t *testing.T) {
	t.Parallel()
	p := newProject(t, "one-compute")
	owner := func() string {
		p.generate()
		return textAt(p.resources()["Secret/db-secret"], "metadata", "labels", "partitura/application")
	}
	first := owner()
	p.edit("root_password: hush-hush", "root_password: hush-hush-2")
	p.equal("the owner under another secret", owner(), first)
	p.edit("name: shop", "name: blog")
	p.lacks(owner(), first)

	const image = "    sessions: {type: Container.Application, requirements: [host: engine], artifacts: {image: {type: tosca.artifacts.Deployment.Image, file: 'redis:7'}}}\n"
	p.edit("  node_templates:\n", "  node_templates:\n    engine: {type: Container.Runtime}\n"+image)
	withRedis := owner()
	p.edit("redis:7", "redis:8")
	p.equal("the owner under another tag", owner(), withRedis)
	p.edit("redis:8", "postgres:8")
	p.lacks(owner(), withRedis)
}
