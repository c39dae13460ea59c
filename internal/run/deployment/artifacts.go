package deployment

import (
	"path"
	"strings"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/eval"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/model/values"
	"github.com/partitura/partitura/internal/run/executor"
)

// ArtifactPath lets an artifact that lies with the template travel with the operation.
func (t *topology) ArtifactPath(of eval.Entity, name string) (string, bool) {
	artifact := data.MapAt(graph.Properties(graph.Vertex(t.root, of.Vertex)), graph.ArtifactsKey, name)
	file, ok := fileOf(artifact)
	if !ok {
		return "", false
	}
	t.artifacts = append(t.artifacts, file)
	return path.Join(executor.WorkFolder, file.Path), true
}

// fileOf returns the file that a FILE describes, if the compiler has read it.
func fileOf(described *data.Map) (executor.File, bool) {
	file := executor.FileAt(data.StringAt(described, graph.SourcePathKey), data.StringAt(described, graph.DigestKey))
	return file, file.Digest != ""
}

// deployedArtifacts returns those with a deploy_path, which a node's create puts there.
func (o operation) deployedArtifacts() (files []executor.File) {
	if o.name != "create" {
		return nil
	}
	for _, item := range data.MapAt(o.owner, graph.ArtifactsKey).All() {
		artifact, _ := item.(*data.Map)
		if file, ok := fileOf(artifact); ok && artifact.Has(graph.TargetPathKey) {
			file.Place = data.StringAt(artifact, graph.TargetPathKey)
			files = append(files, file)
		}
	}
	return files
}

// placeArtifacts finds the calls of get_artifact that name a location, which
// the evaluator answers without asking for the file.
func (t *topology) placeArtifacts(value any, site eval.Site) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			t.placeArtifacts(item, site)
		}
	case *data.Map:
		for _, item := range value.All() {
			t.placeArtifacts(item, site)
		}
		arguments := data.ListAt(value, graph.ArgumentsKey)
		if graph.Name(value) != values.FunctionPrefix+"get_artifact" || len(arguments) < 3 {
			return
		}
		place, _ := t.evaluator.Evaluate(data.NewMap(graph.CallKey, value), site).Value.(string)
		if place == "" || strings.HasPrefix(place, executor.WorkFolder) {
			return
		}
		bare, known := value.Clone(), len(t.artifacts)
		bare.Set("arguments", arguments[:2])
		if t.evaluator.Evaluate(data.NewMap(graph.CallKey, bare), site); len(t.artifacts) > known {
			t.artifacts[known].Place = place
		}
	}
}
