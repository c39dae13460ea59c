package kubernetes_test

import (
	"encoding/json"
	"fmt"
	"path"
	"strings"
	"testing"
)

// The cases share one server, which takes long to start.
func TestAPIServer(t *testing.T) {
	t.Parallel()
	server := newProject(t, "lamp")
	cluster := server.startCluster()
	run := func(namespace string, test func(tenant)) {
		t.Run(namespace, func(t *testing.T) { test(newTenant(t, cluster, namespace)) })
	}

	t.Run("accepts", func(t *testing.T) {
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
	})
	t.Run("TOSCAna", func(t *testing.T) { deploysTOSCAnasArchives(t, cluster) })
	run("asks-first", asksFirst)
	run("applies-each-change", appliesEachChange)
	run("tries-everything-first", triesEverythingFirst)
	run("rolls-on-a-secret", rollsOnASecret)
	run("leaves-others-alone", func(p tenant) { leavesOthersAlone(p, cluster) })
	run("strands-no-data", strandsNoData)
	run("finds-stranded-data", findsDataThatTheReleaseStranded)
	run("takes-over", func(p tenant) { takesOverFromTheRelease(p, cluster) })

	t.Run("deploy.sh pushes what was exported", func(t *testing.T) {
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
	})

	server.startControllers()
	run("removes-what-is-gone", removesWhatIsGone)
	run("resizes-claims", resizesClaims)
	run("moves-data", movesDataAsItSays)
	run("takes-over-a-set", func(p tenant) { takesOverAStatefulSet(p, cluster) })
	run("waits", waitsForTheRollout)
}
