package yamltree

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/partitura/partitura/diag"
)

// finishMap reports repeated keys, of which the last gives the value, and applies merge keys.
func (b *builder) finishMap(n *Node) {
	if isSmallAndPlain(n.Items) {
		return
	}
	// Own keys win over merged ones, wherever they stand.
	seen := make(map[keyID]*Node, n.Len())
	own, merges := n.Items[:0], false
	var later map[*Node]*Node
	for key, value := range n.Entries() {
		if isMergeKey(key) {
			merges = true
		} else if id := b.keys.id(key); seen[id] == nil {
			seen[id] = key
		} else {
			b.reportDuplicate(key, seen[id])
			if later == nil {
				later = map[*Node]*Node{}
			}
			later[seen[id]] = value
			continue
		}
		own = append(own, key, value)
	}
	n.Items = own
	for i := 0; later != nil && i < len(own); i += 2 {
		own[i+1] = cmp.Or(later[own[i]], own[i+1])
	}
	if merges {
		n.Items = b.merge(n, seen)
	}
}

// isSmallAndPlain recognizes the usual map, which needs no hash table: a few
// distinct scalar keys, and no merge.
func isSmallAndPlain(items []*Node) bool {
	const small = 2 * 12
	if len(items) > small {
		return false
	}
	for i := 0; i < len(items); i += 2 {
		if !items[i].IsScalar() || items[i].Text == "<<" {
			return false
		}
		for j := 0; j < i; j += 2 {
			if items[i].Text == items[j].Text {
				return false
			}
		}
	}
	return true
}

func isMergeKey(key *Node) bool {
	return key.Text == "<<" && (key.Tag == mergeTag || key.Tag == noTag && !key.Quoted)
}

func (b *builder) reportDuplicate(key, first *Node) {
	message := "duplicate key"
	if key.IsScalar() {
		message = fmt.Sprintf("duplicate key %q", clip(key.Text))
	}
	b.report(diag.Problem{
		Code: diag.CodeDuplicateKey, Range: key.Range(), Message: message,
		Notes: []diag.Note{{Message: "it is first used here", Range: first.Range()}},
	})
}

// merge returns n's items with each merge key replaced by the entries that it
// adds. An earlier merge wins over a later one.
func (b *builder) merge(n *Node, seen map[keyID]*Node) []*Node {
	var items []*Node
	for key, value := range n.Entries() {
		if !isMergeKey(key) {
			items = append(items, key, value)
			continue
		}
		sources := value.Items
		if value.Kind != List {
			sources = []*Node{value}
		}
		for _, source := range sources {
			if source.Kind != Map {
				b.report(diag.Problem{Code: diag.CodeWrongType, Range: key.Range(), Message: fmt.Sprintf(`the merge key "<<" needs a map or a list of maps, not %s`, source.Kind)})
			}
			for key, value := range source.Entries() {
				if id := b.keys.id(key); seen[id] == nil {
					seen[id] = key
					items = append(items, key, value)
				}
			}
		}
	}
	return items
}

// keyID is equal for equal keys. Scalars compare by their text, as TOSCA
// reads them: 1 and '1' are one key, and 1.1 and 1.10 are two.
type keyID struct {
	text       string
	collection int
}

// keyTable numbers the lists and maps that are used as keys, equal ones alike.
type keyTable struct {
	byNode    map[*Node]int
	byContent map[string]int
}

func (t *keyTable) id(key *Node) keyID {
	if key.IsScalar() {
		return keyID{text: key.Text}
	}
	if t.byNode == nil {
		t.byNode, t.byContent = map[*Node]int{}, map[string]int{}
	}
	if t.byNode[key] == 0 {
		content := t.content(key)
		if t.byContent[content] == 0 {
			t.byContent[content] = len(t.byContent) + 1
		}
		t.byNode[key] = t.byContent[content]
	}
	return keyID{collection: t.byNode[key]}
}

func (t *keyTable) content(n *Node) string {
	parts := make([]string, n.Len())
	for i, item := range n.Items {
		id := t.id(item)
		parts[i*len(parts)/len(n.Items)] += strconv.Quote(id.text) + strconv.Itoa(id.collection)
	}
	if n.Kind == Map {
		slices.Sort(parts)
	}
	return n.Kind.String() + strings.Join(parts, ",")
}
