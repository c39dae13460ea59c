package parser

import (
	"strings"
	"unicode/utf8"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/yamltree"
	"github.com/partitura/partitura/normal"
)

const (
	inlineScriptKey   = "puccini.scriptlet:"
	importedScriptKey = "puccini.scriptlet.import:"
)

func isScriptKey(key string) bool {
	return strings.HasPrefix(key, inlineScriptKey) || strings.HasPrefix(key, importedScriptKey)
}

// readScripts collects the JavaScript that a file's metadata embeds.
func (f outlineReader) readScripts(metadata *node) {
	for key, value := range metadata.Entries() {
		if !isScriptKey(key.Text) || !f.isText(value, named("metadata", key.Text)) {
			continue
		}
		if name, ok := strings.CutPrefix(key.Text, inlineScriptKey); ok {
			f.addScript(name, value.Text, key)
		} else if text, ok := f.scriptFile(value); ok {
			f.addScript(strings.TrimPrefix(key.Text, importedScriptKey), text, key)
		}
	}
}

func (r *run) hasScript(prefix, name string) bool {
	return r.scripts.Len() > 0 && r.scripts.Has(prefix+name)
}

func (f *file) scriptFile(name *node) (string, bool) {
	script, err := f.loader.Script(f.ctx, f.source, name.Text)
	if err != nil {
		f.errorf(name, diag.CodeUnreadable, "%v", err)
		return "", false
	}
	text := yamltree.Decode(script.Data)
	if utf8.Valid(text) {
		return string(text), true
	}
	f.errorf(name, diag.CodeEncoding, "the script %q is not UTF-8 text", name.Text)
	return "", false
}

// addScript leaves the name to be checked where the Clout is built.
func (f *file) addScript(name, text string, at *node) {
	if earlier, ok := f.scripts.Lookup(name); ok {
		if earlier.Source != text {
			note(f.errorf(at, diag.CodeDuplicateName, "the script %q is defined twice", name), earlier.Range, "the other definition")
		}
		return
	}
	f.scripts.Set(name, normal.Script{Name: name, Source: text, Range: at.Range()})
}
