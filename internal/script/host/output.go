package host

import (
	"encoding/base64"
	"io/fs"
	"path"
	"strings"
	"unicode"

	"github.com/dop251/goja"

	"github.com/partitura/partitura/internal/base/codec"
	"github.com/partitura/partitura/internal/base/data"
)

type pathKind uint8

const (
	filePath pathKind = iota + 1
	folderPath
)

func (h *host) output(call goja.FunctionCall) goja.Value {
	datum := h.realm.Data(call.Argument(0))
	h.checkSize(datum)
	h.result.Output, h.result.HasOutput, h.written = datum, true, nil
	return goja.Undefined()
}

// blocks is text that grows without ever being copied whole.
type blocks struct {
	full Sequence
	last []byte
}

const blockSize = 256 << 10

func (b *blocks) add(text string) {
	if len(b.last)+len(text) > blockSize && len(b.last) > 0 {
		b.full, b.last = append(b.full, string(b.last)), b.last[:0]
	}
	b.last = append(b.last, text...)
}

func (b *blocks) all() Sequence {
	return append(b.full, string(b.last))
}

func (h *host) write(call goja.FunctionCall) goja.Value {
	text := h.text(call.Argument(0), "write", "text")
	h.writing().add(text)
	return goja.Undefined()
}

// writing makes written text the result.
func (h *host) writing() *blocks {
	if h.written == nil {
		h.written = &blocks{}
	}
	return h.written
}

func (h *host) stringify(call goja.FunctionCall) goja.Value {
	datum, format := h.realm.Data(call.Argument(0)), h.text(call.Argument(1), "stringify", "format")
	if format != "yaml" && format != "json" {
		h.throw(`stringify: the format must be "yaml" or "json", not %q`, format)
	}
	h.checkSize(datum)
	var text strings.Builder
	if err := codec.Write(&text, datum, format); err != nil {
		h.throw("stringify: %v", err)
	}
	return h.vm.ToValue(text.String())
}

func (h *host) manifest(call goja.FunctionCall) goja.Value {
	datum := h.realm.Data(call.Argument(0))
	h.checkSize(datum)
	return h.vm.ToValue(codec.YAMLText(datum, codec.Manifest))
}

func (h *host) writeFile(call goja.FunctionCall) goja.Value {
	file := File{
		Path:       h.text(call.Argument(0), "writeFile", "path"),
		Data:       h.fileContent(call.Argument(1)),
		Executable: data.BoolAt(h.record(call.Argument(2), "writeFile", "options"), "executable"),
	}
	h.claimPath(file.Path)
	h.result.Files = append(h.result.Files, file)
	return goja.Undefined()
}

func (h *host) fileContent(value goja.Value) []byte {
	switch content := h.realm.Data(value).(type) {
	case string:
		return []byte(content)
	case *data.Map:
		if encoded, ok := content.Get("base64").(string); ok {
			decoded, err := base64.StdEncoding.DecodeString(encoded)
			if err != nil {
				h.throw("writeFile: %v", err)
			}
			return decoded
		}
	}
	h.throw("writeFile: the content must be a string or {base64: TEXT}")
	return nil
}

// claimPath throws unless name is new and lies inside the output folder on every system.
func (h *host) claimPath(name string) {
	if !fs.ValidPath(name) || name == "." || strings.ContainsAny(name, `\:`) || strings.ContainsFunc(name, unicode.IsControl) {
		h.throw(`writeFile: %q is not a plain relative path: it must have no empty, "." or ".." part, and no "\", ":" or control character`, name)
	}
	if h.paths[name] != 0 {
		h.throw("writeFile: %q has been written already", name)
	}
	if h.paths == nil {
		h.paths = map[string]pathKind{}
	}
	for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
		if h.paths[folder] == filePath {
			h.throw("writeFile: cannot write %q, because %q is a file", name, folder)
		}
		h.paths[folder] = folderPath
	}
	h.paths[name] = filePath
}
