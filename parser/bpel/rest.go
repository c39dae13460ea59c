package bpel

import (
	"strings"

	"github.com/partitura/partitura/internal/base/lazy"
	"github.com/partitura/partitura/internal/base/xmltree"
)

// restNamespace is that of bpel4RestLight, the extension by which OpenTOSCA's plans make HTTP requests.
const restNamespace = "http://iaas.uni-stuttgart.de/bpel/extensions/bpel4restlight"

var variableInURI = lazy.Regexp(`\$bpelvar\[([^\]]+)\]`)

// RESTCall returns the request in an extensionActivity, or nil if it holds something else.
func RESTCall(activity *xmltree.Element) *xmltree.Element {
	for _, child := range activity.Children {
		if strings.EqualFold(child.Name.Space, restNamespace) {
			return child
		}
	}
	return nil
}

// RESTVariables returns the variables that a request reads, its URI's first, and those that it writes. A name may be empty.
func RESTVariables(call *xmltree.Element) (reads, writes []string) {
	for _, match := range variableInURI().FindAllStringSubmatch(call.Attribute("uri"), -1) {
		reads = append(reads, match[1])
	}
	return append(reads, call.Attribute("request")), []string{call.Attribute("response"), call.Attribute("statusCode")}
}
