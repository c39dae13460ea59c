package kubernetes_test

import (
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"
)

// resources are by "Kind/name".
type resources map[string]any

func (p *project) resources() resources {
	p.Helper()
	all := resources{}
	decoder := yaml.NewDecoder(strings.NewReader(p.read("out/output/kubernetes-resources/complete.yml")))
	for {
		var resource any
		err := decoder.Decode(&resource)
		if errors.Is(err, io.EOF) {
			return all
		}
		p.check(err)
		key := textAt(resource, "kind") + "/" + textAt(resource, "metadata", "name")
		if all[key] != nil {
			p.Errorf("there are two of %s", key)
		}
		all[key] = resource
	}
}

func at(datum any, keys ...string) any {
	for _, key := range keys {
		m, _ := datum.(map[string]any)
		datum = m[key]
	}
	return datum
}

func textAt(datum any, keys ...string) string {
	text, _ := at(datum, keys...).(string)
	return text
}

func listAt(datum any, keys ...string) []any {
	list, _ := at(datum, keys...).([]any)
	return list
}

func containersOf(workload any) []any {
	return listAt(workload, "spec", "template", "spec", "containers")
}

// differences says where got departs from want. A map may have more keys, and null stands for an absent one.
func differences(path string, got, want any) (found []string) {
	switch want := want.(type) {
	case map[string]any:
		for key, item := range want {
			found = append(found, differences(path+"."+key, at(got, key), item)...)
		}
		return found
	case []any:
		if list, _ := got.([]any); len(list) == len(want) {
			for i := range want {
				found = append(found, differences(fmt.Sprint(path, ".", i), list[i], want[i])...)
			}
			return found
		}
	default:
		if got == want {
			return nil
		}
	}
	return []string{fmt.Sprintf("%s is %#v, want %#v", path, got, want)}
}

// checkReferences checks what an API server does not: that each Service
// selects the pods of one workload and their ports, and that Secrets and claims exist.
func checkReferences(t *testing.T, all resources) {
	t.Helper()
	for key, resource := range all {
		for _, container := range containersOf(resource) {
			environment(t, all, container)
		}
		for _, volume := range listAt(resource, "spec", "template", "spec", "volumes") {
			if claim := textAt(volume, "persistentVolumeClaim", "claimName"); all["PersistentVolumeClaim/"+claim] == nil {
				t.Errorf("%s lacks the claim %s", key, claim)
			}
		}
		if textAt(resource, "kind") == "Service" {
			checkService(t, all, key)
		}
	}
}

func checkService(t *testing.T, all resources, key string) {
	t.Helper()
	var selected, ports []any
	for _, workload := range all {
		labels := at(workload, "spec", "template", "metadata", "labels")
		if labels != nil && differences("", labels, at(all[key], "spec", "selector")) == nil {
			selected = append(selected, workload)
		}
	}
	if len(selected) != 1 {
		t.Fatalf("%s selects the pods of %d workloads", key, len(selected))
	}
	for _, container := range containersOf(selected[0]) {
		ports = append(ports, listAt(container, "ports")...)
	}
	for _, port := range listAt(all[key], "spec", "ports") {
		want := map[string]any{"containerPort": at(port, "targetPort"), "protocol": at(port, "protocol")}
		if !slices.ContainsFunc(ports, func(got any) bool { return differences("", got, want) == nil }) {
			t.Errorf("no container has the port %v of %s", want, key)
		}
	}
}

// environment returns a container's variables as a kubelet would set them.
func environment(t *testing.T, all resources, container any) (variables []string) {
	t.Helper()
	for _, variable := range listAt(container, "env") {
		value := textAt(variable, "value")
		if strings.Contains(strings.ReplaceAll(value, "$$", ""), "$(") {
			t.Errorf("a kubelet would look for a variable in %q", value)
		}
		value = strings.ReplaceAll(value, "$$", "$")
		if reference := at(variable, "valueFrom", "secretKeyRef"); reference != nil {
			encoded, found := at(all["Secret/"+textAt(reference, "name")], "data", textAt(reference, "key")).(string)
			decoded, err := base64.StdEncoding.DecodeString(encoded)
			if !found || err != nil {
				t.Errorf("the secret %v is missing or malformed", reference)
			}
			value = string(decoded)
		}
		variables = append(variables, textAt(variable, "name")+"="+value)
	}
	return variables
}
