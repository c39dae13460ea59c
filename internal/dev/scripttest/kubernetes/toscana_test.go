package kubernetes_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/partitura/partitura/internal/dev/testenv"
)

func deploysTOSCAnasArchives(t *testing.T, cluster []string) {
	const lamp = "[Deployment/my-app-deployment Secret/my-app-secret Service/my-app-service]"
	for _, archive := range []struct{ name, inputs, resources, environment string }{
		{"lamp-noinput", "", lamp, "[database_host=127.0.0.1 database_user=root database_password=abc database_name=mydb database_port=3306]"},
		{
			"lamp-input", "-i database_name=tasks -i database_port=3307 -i database_user=me -i database_password=" + secretMark, lamp,
			"[database_host=127.0.0.1 database_user=me database_password=hush-hush database_name=tasks database_port=3307]",
		},
		{
			"express", "", "[Deployment/redis-db-deployment Deployment/simple-task-js-deployment Service/redis-db-service Service/simple-task-js-service]",
			"[REDIS_HOST=redis-db-service REDIS_DB=0 REDIS_PORT=6379]",
		},
		{"minimal-docker", "", "[Deployment/simpletaskapp-deployment Service/simpletaskapp-service]", "[]"},
	} {
		t.Run(archive.name, func(t *testing.T) {
			source := testenv.Shared(t, "wild", "toscana", archive.name+".csar")
			p := newTenant(t, cluster, archive.name)
			p.run("tosca", "compile", "--offline", "--allow", "unknown-property", source, "-o", "app.clout")
			p.write("args", p.read("args")+" "+archive.inputs)
			p.deploys()
			all := p.resources()
			delete(all, "Namespace/"+archive.name)
			keys := slices.Sorted(maps.Keys(all))
			p.equal("the resources", fmt.Sprint(keys), archive.resources)
			p.equal("those on the server", fmt.Sprint(len(strings.Fields(p.names()))), fmt.Sprint(len(keys)))
			keys = slices.DeleteFunc(keys, func(key string) bool { return containersOf(all[key]) == nil })
			p.equal("the environment", fmt.Sprint(environment(t, all, containersOf(all[keys[len(keys)-1]])[0])), archive.environment)
		})
	}
}
