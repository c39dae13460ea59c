package kubernetes_test

import (
	"fmt"
	"strings"
	"time"

	"github.com/partitura/partitura/internal/dev/testenv"
)

// startControllers adds what makes pods, claims and their bindings. There is still no node to run a pod.
func (p *project) startControllers() {
	p.Helper()
	manager := p.start(testenv.Program(p, "kube-controller-manager"), "--kubeconfig", "kubeconfig", "--secure-port", "0", "--leader-elect=false",
		"--controllers", "deployment,replicaset,statefulset,serviceaccount,garbagecollector,pvc-protection,persistentvolume-binder", "--pvclaimbinder-sync-period", "1s")
	p.await(manager, func() bool {
		_, _, err := p.try("kubectl", "get", "serviceaccount/default", "--namespace", "kube-system")
		return err == nil
	})
}

// eventually waits for the controllers to give a field a value.
func (p tenant) eventually(resource, path, want string) {
	p.Helper()
	deadline := time.Now().Add(patience)
	for got := p.field(resource, path); got != want; got = p.field(resource, path) {
		if time.Now().After(deadline) {
			p.Fatalf("%s of %s is %q, want %q", path, resource, got, want)
		}
		time.Sleep(200 * time.Millisecond)
	}
}

// offerVolumes makes a storage class that has the namespace's name, and volumes of it.
func (p tenant) offerVolumes(count int) {
	p.Helper()
	text := fmt.Sprintf("{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: %s}, provisioner: storage.example/none, allowVolumeExpansion: true}", p.namespace)
	for i := range count {
		text += fmt.Sprintf(`
---
{apiVersion: v1, kind: PersistentVolume, metadata: {name: %[1]s-%[2]d}, spec: {storageClassName: %[1]s, capacity: {storage: 1Gi},
  accessModes: [ReadWriteOnce], persistentVolumeReclaimPolicy: Delete, csi: {driver: storage.example, volumeHandle: %[1]s-%[2]d}}}`, p.namespace, i)
	}
	p.write("volumes.yml", "---\n"+text)
	p.run("kubectl", "create", "--filename", "volumes.yml")
	p.write("args", p.read("args")+" -a storage-class="+p.namespace)
}

func resizesClaims(p tenant) {
	// Many CI images have only this awk.
	p.write("bin/awk", "#!/bin/sh\nexec "+testenv.Program(p, "busybox")+" awk \"$@\"\n")
	p.env = append(p.env, "PATH="+p.path("bin")+":"+strings.TrimSpace(p.run("printenv", "PATH")))
	p.offerVolumes(1)
	p.deploys("-i", "replicas=2")
	// The second pod would follow once the first is ready.
	p.eventually("pvc", ".items[*].status.phase", "Bound")
	p.eventually("pods", `.items[?(@.metadata.name=="db-0")].status.phase`, "Pending")
	pod := p.field("pod/db-0", ".metadata.uid")
	p.has(p.deploys("-i", "replicas=2", "-i", "size=2 GiB"), "These claims will grow:\n  PersistentVolumeClaim/data-db-0\n")
	p.equal("the claim", p.field("pvc/data-db-0", ".spec.resources.requests.storage"), "2Gi")
	p.equal("the template", p.field("statefulset/db", ".spec.volumeClaimTemplates[0].spec.resources.requests.storage"), "2Gi")
	p.eventually("pod/db-0", ".metadata.ownerReferences[0].uid", p.field("statefulset/db", ".metadata.uid"))
	p.equal("the pod", p.field("pod/db-0", ".metadata.uid"), pod)

	p.run("kubectl", "patch", "storageclass", p.namespace, "--patch", `{"allowVolumeExpansion":false}`)
	p.has(p.isRefused("-i", "replicas=2", "-i", "size=3 GiB"), "if its storage class allows that")
	p.write("args", "-a storage-class=other -a namespace="+p.namespace)
	p.has(p.isRefused("-i", "replicas=2"), `cannot change to the storage class "other"`)
	p.has(p.isRefused(), "The data in the claim data-db-0 would be left behind, as its pod would use data-claim instead.")
}

func movesDataAsItSays(p tenant) {
	p.offerVolumes(2)
	p.deploys()
	p.eventually("pvc/data-claim", ".status.phase", "Bound")
	volume := p.field("pvc/data-claim", ".spec.volumeName")
	commands := ""
	for line := range strings.Lines(p.isRefused("-i", "replicas=2")) {
		if strings.HasPrefix(line, "  ") {
			commands += line
		}
	}
	p.run("sh", "-c", commands)
	p.script(true, deploy, "--yes", "--no-wait", "--new-claims")
	p.eventually("pvc", ".items[*].spec.volumeName", volume)
	p.equal("what is there", p.names(), "dns-deployment db db-service dns-service db-secret data-db-0")
}

func takesOverAStatefulSet(p tenant, cluster []string) {
	p.deployAsReleased("statefulset")
	p.eventually("pvc", ".items[*].metadata.name", "data-db-0")
	before := p.field(allKinds, ".items[*].metadata.uid")
	p.deploys("-a", "name=shop", "-i", "replicas=2")
	p.equal("the resources", p.field(allKinds, ".items[*].metadata.uid"), before)

	// Its claims stay the application's when it is gone.
	p.script(true, undeploy, "--yes")
	p.equal("what is there", p.names(), "data-db-0")
	p.has(newTenant(p.T, cluster, p.namespace).isRefused("-i", "replicas=2"), `PersistentVolumeClaim/data-db-0 belongs to the application "shop"`)
	p.deploys("-a", "name=shop", "-i", "replicas=2")
}

func waitsForTheRollout(p tenant) {
	p.run("kubectl", "create", "namespace", p.namespace)
	p.run("kubectl", "label", "namespace", p.namespace, "pod-security.kubernetes.io/enforce=baseline")
	p.deploys()
	p.eventually("pods", ".items[*].metadata.labels.app", "db dns")
	// No kubelet runs, so the test says what one would.
	report := func(app, status string) {
		p.kubectl("patch", strings.TrimSpace(p.kubectl("get", "pods", "--selector", "app="+app, "--output", "name")), "--subresource", "status", "--patch", `{"status":`+status+`}`)
	}
	const ready = `{"phase":"Running","conditions":[{"type":"Ready","status":"True"}]}`
	report("dns", ready)
	report("db", `{"containerStatuses":[{"name":"db","state":{"waiting":{"reason":"ErrImageNeverPull","message":"no such image"}}}]}`)
	p.eventually("deployment/dns-deployment", ".status.availableReplicas", "1")
	messages := p.script(false, deploy, "--yes", "--timeout", "1")
	p.has(messages, "Deployment/db-deployment did not start.")
	p.has(messages, "container db: ErrImageNeverPull: no such image")
	p.lacks(messages, "dns-deployment did not start")
	report("db", ready)
	p.has(p.script(true, deploy, "--yes"), `deployment "db-deployment" successfully rolled out`)
}
