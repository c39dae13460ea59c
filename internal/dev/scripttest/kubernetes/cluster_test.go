package kubernetes_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/partitura/partitura/internal/dev/testenv"
)

// The cases share one server, which takes long to start.
func TestAPIServer(t *testing.T) {
	t.Parallel()
	server := newProject(t, "lamp")
	cluster := server.startCluster()
	inParallel := func(t *testing.T, name string, test func(*testing.T, []string)) {
		t.Helper()
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, cluster)
		})
	}
	inNamespaces := func(t *testing.T, tests map[string]func(tenant)) {
		t.Helper()
		for namespace, test := range tests {
			inParallel(t, namespace, func(t *testing.T, cluster []string) { test(newTenant(t, cluster, namespace)) })
		}
	}

	t.Run("alone", func(t *testing.T) {
		inParallel(t, "accepts", acceptsEachScenario)
		inParallel(t, "TOSCAna", deploysTOSCAnasArchives)
		inParallel(t, "exported", pushesWhatWasExported)
		inParallel(t, "guide", followsTheGuide)
		inNamespaces(t, map[string]func(tenant){
			"asks-first":             asksFirst,
			"applies-each-change":    appliesEachChange,
			"tries-everything-first": triesEverythingFirst,
			"rolls-on-a-secret":      rollsOnASecret,
			"leaves-others-alone":    func(p tenant) { leavesOthersAlone(p, cluster) },
			"doubts-its-folder":      doubtsItsFolder,
			"shares-a-name":          func(p tenant) { showsWhatANamesakeHas(p, cluster) },
			"pauses":                 pausesAtACountOfZero,
			"autoscales":             keepsReplicasUnderAnAutoscaler,
			"strands-no-data":        strandsNoData,
			"finds-stranded-data":    findsDataThatTheReleaseStranded,
			"takes-over":             func(p tenant) { takesOverFromTheRelease(p, cluster) },
		})
	})

	server.startControllers()
	t.Run("with controllers", func(t *testing.T) {
		inNamespaces(t, map[string]func(tenant){
			"removes-what-is-gone": removesWhatIsGone,
			"resizes-claims":       resizesClaims,
			"moves-data":           movesDataAsItSays,
			"takes-over-a-set":     func(p tenant) { takesOverAStatefulSet(p, cluster) },
			"waits":                waitsForTheRollout,
		})
	})
}

func acceptsEachScenario(t *testing.T, cluster []string) {
	// The server then warns of each workload that breaks the level.
	const level = `{"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": %q, "labels": {"pod-security.kubernetes.io/warn": "baseline"}}}`
	eachScenario(t, func(p *project) {
		p.env = append(p.env, cluster...)
		namespace := path.Base(p.Name())
		p.generate("-a", "namespace="+namespace)
		p.write("namespace.json", fmt.Sprintf(level, namespace))
		p.run("kubectl", "create", "--filename", "namespace.json")
		applied, warnings, err := p.try("kubectl", "apply", "--server-side", "--validate=strict", "-k", "out/output/kubernetes-resources")
		if err != nil || warnings != "" || strings.Count(applied, "-applied\n") != len(p.resources()) {
			p.Fatalf("%v\n%s%s", err, applied, warnings)
		}
	})
}

func pushesWhatWasExported(t *testing.T, cluster []string) {
	p := newBuildingProject(t, "running", "buildah")
	p.env = append(append(p.env, cluster...), "BUILDER=buildah", "TLS_VERIFY=false")
	registry := p.startRegistry()
	p.logIn(registry, registryPassword)
	p.generate("--export", "-a", "namespace=exported")
	p.lacks(p.run(p.path(deploy), "--yes", "--no-wait", registry+"/team/shop"), secretMark)

	var workload, secret any
	p.check(json.Unmarshal([]byte(p.run("kubectl", "get", "-n", "exported", "deployment/site-deployment", "-o", "json")), &workload))
	p.check(json.Unmarshal([]byte(p.run("kubectl", "get", "-n", "exported", "secret/site-secret", "-o", "json")), &secret))
	container := containersOf(workload)[0]
	p.equal("the image", textAt(container, "image"), p.pinned(registry+"/team/shop:site"))
	stored := environment(t, resources{"Secret/site-secret": secret}, container)
	want := []string{"PASSWORD=" + awkwardSecret, "TEXT=the server's own text", "PORT=8080", "site_start_TEXT=" + awkward}
	p.equal("the environment", strings.Join(stored, "|"), strings.Join(want, "|"))
}

// followsTheGuide runs the guide's commands that the docs test cannot, with our own registry and base image.
func followsTheGuide(t *testing.T, cluster []string) {
	guide, err := os.ReadFile(filepath.Join(testenv.Root(t), "docs", "guides", "kubernetes.md"))
	p := tenant{newBuildingProject(t, "lamp", "buildah"), "default"}
	p.check(err)
	p.env, p.stdin = append(p.env, cluster...), "y\n"
	registry := p.startRegistry()
	p.logIn(registry, registryPassword)
	p.write("secrets.yaml", "db_password: change-me\ndb_root_password: change-me-too\n")
	var commands []string
	for _, block := range regexp.MustCompile("(?s)<!-- tested by: TestAPIServer -->\n```sh\n(.*?)\n```").FindAllSubmatch(guide, -1) {
		commands = append(commands, strings.Split(strings.ReplaceAll(string(block[1]), "registry.example", registry), "\n")...)
	}
	if len(commands) != 4 {
		t.Fatalf("the guide has other commands than this test follows: %q", commands)
	}
	p.run("sh", "-c", commands[0]+" --with images=images.yaml --offline --builder buildah")
	p.run("sh", "-c", commands[1])
	p.equal("the images", p.field("deployments", ".items[*].spec.template.spec.containers[*].image"),
		p.pinned(registry+"/team/lamp:db")+" "+p.pinned(registry+"/team/lamp:web_app"))
	p.run("sh", "-c", commands[2])
	p.equal("what is left", p.kubectl("get", allKinds, "--selector", "partitura/application", "--output", "name"), "persistentvolumeclaim/data-claim\n")
	// With no controller, a claim that was deleted keeps its finalizer.
	p.kubectl("patch", "pvc/data-claim", "--patch", `{"metadata":{"finalizers":null}}`)
	p.run("sh", "-c", commands[3])
	p.equal("the claims", p.field("pvc", ".items[*].metadata.name"), "")
}
