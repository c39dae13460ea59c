package kubernetes_test

import (
	"encoding/json"
	"path"
	"strings"
	"testing"
)

const deploy = "out/output/scripts/deploy.sh"

func TestAPIServer(t *testing.T) {
	t.Parallel()
	cluster := newProject(t, "lamp").startCluster()

	t.Run("accepts", func(t *testing.T) {
		eachScenario(t, func(p *project) {
			p.env = append(p.env, cluster...)
			namespace := path.Base(p.Name())
			p.generate("-a", "namespace="+namespace)
			applied, warnings, err := p.try("kubectl", "apply", "--validate=strict", "-k", "out/output/kubernetes-resources")
			if err != nil || warnings != "" || strings.Count(applied, " created\n") != len(p.resources()) {
				p.Fatalf("%v\n%s%s", err, applied, warnings)
			}
		})
	})

	t.Run("deploy.sh", func(t *testing.T) {
		p := newProject(t, "lamp")
		p.env = append(p.env, cluster...)
		p.generate()
		p.stdin = "n\n"
		if _, messages, err := p.try(p.path(deploy)); err == nil || !strings.HasSuffix(messages, "\"test\"? [y/N] nothing was deployed\n") {
			t.Fatalf("declined: %v: %s", err, messages)
		}
		p.stdin = "y\n"
		first := p.run(p.path(deploy))
		p.has(first, "deployment.apps/web-app-deployment created")
		p.has(first, "NodePort")

		p.generate("-i", "replicas=5")
		second := p.run(p.path(deploy), "--yes")
		p.has(second, "deployment.apps/web-app-deployment configured")
		p.has(second, "deployment.apps/db-deployment unchanged")
		p.equal("replicas", p.run("kubectl", "get", "deployment/web-app-deployment", "-o", "jsonpath={.spec.replicas}"), "5")
	})

	t.Run("deploy.sh pushes what was exported", func(t *testing.T) {
		p := newBuildingProject(t, "running", "buildah")
		p.env = append(append(p.env, cluster...), "BUILDER=buildah", "TLS_VERIFY=false")
		registry := p.startRegistry()
		p.logIn(registry, registryPassword)
		p.generate("--export", "-a", "namespace=exported")
		p.lacks(p.run(p.path(deploy), "--yes", registry+"/team/shop"), secretMark)

		var workload, secret any
		p.check(json.Unmarshal([]byte(p.run("kubectl", "get", "-n", "exported", "deployment/site-deployment", "-o", "json")), &workload))
		p.check(json.Unmarshal([]byte(p.run("kubectl", "get", "-n", "exported", "secret/site-secret", "-o", "json")), &secret))
		container := containersOf(workload)[0]
		p.equal("the image", textAt(container, "image"), p.pinned(registry+"/team/shop:site"))
		stored := environment(t, resources{"Secret/site-secret": secret}, container)
		want := []string{"PASSWORD=" + awkwardSecret, "TEXT=the server's own text", "PORT=8080", "site_start_TEXT=" + awkward}
		p.equal("the environment", strings.Join(stored, "|"), strings.Join(want, "|"))
	})
}
