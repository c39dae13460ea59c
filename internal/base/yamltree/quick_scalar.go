package yamltree

import (
	"strconv"
	"strings"
)

// lineScalar reads a quoted scalar of one line, or the first line of a plain one.
func (r *quickReader) lineScalar(inFlow bool) *Node {
	n := r.node(String)
	switch c := r.text[r.at]; c {
	case '"':
		n.Text, n.Quoted = r.doubleQuoted(), true
	case '\'':
		n.Text, n.Quoted = r.singleQuoted(), true
	case '\n', '?', ':', ',', '[', ']', '{', '}', '#', '&', '*', '!', '|', '>', '%', '@', '`':
		return r.giveUp()
	default:
		n.Text = r.plainLine(inFlow)
		if n.Text == "-" || strings.HasPrefix(n.Text, "- ") || strings.HasPrefix(n.Text, "---") || strings.HasPrefix(n.Text, "...") {
			return r.giveUp()
		}
		n.Kind = resolve(n.Text)
	}
	return n
}

// plainLine reads as much of a plain scalar as is on this line.
func (r *quickReader) plainLine(inFlow bool) string {
	text, start := r.text, r.at
	end := start
scan:
	for ; ; end++ {
		switch text[end] {
		case '\n':
			break scan
		case ':':
			if r.isBlank(end + 1) {
				break scan
			}
		case '#':
			if text[end-1] == ' ' {
				break scan
			}
		case ',', '[', ']', '{', '}':
			if inFlow {
				break scan
			}
		case '\t':
			r.giveUp()
			return ""
		}
	}
	line := strings.TrimRight(text[start:end], " ")
	r.at += len(line)
	if inFlow && (strings.HasSuffix(line, ":") || strings.HasSuffix(line, "?") || strings.Contains(line, "? ")) {
		r.giveUp()
	}
	return line
}

// continued adds any further lines to a plain scalar, and moves to the next line's content.
func (r *quickReader) continued(n *Node, outer int) *Node {
	var more []byte
	for !n.Quoted {
		breaks := 0
		for r.skipSpaces(); r.text[r.at] == '\n' && r.breakLine(); r.skipSpaces() {
			breaks++
		}
		if breaks == 0 || r.atLineEnd() {
			break
		}
		if r.indent = r.at - r.lineStart; r.indent <= outer {
			return withMore(n, more)
		}
		if breaks == 1 {
			more = append(more, ' ')
		}
		more = append(append(more, strings.Repeat("\n", breaks-1)...), r.plainLine(false)...)
	}
	r.nextLine()
	return withMore(n, more)
}

func withMore(n *Node, more []byte) *Node {
	if more != nil {
		n.Kind, n.Text = String, n.Text+string(more)
	}
	return n
}

func (r *quickReader) singleQuoted() string {
	start := r.at + 1
	for end := start; r.text[end] != '\n'; end++ {
		if r.text[end] != '\'' {
			continue
		}
		if end++; r.text[end] != '\'' {
			r.at = end
			return strings.ReplaceAll(r.text[start:end-1], "''", "'")
		}
	}
	r.giveUp()
	return ""
}

func (r *quickReader) doubleQuoted() string {
	for end := r.at + 1; r.text[end] != '\n'; end++ {
		if r.text[end] == '\\' {
			// These escapes mean the same in Go.
			if end++; strings.IndexByte(`"\nrtu`, r.text[end]) < 0 {
				break
			}
		} else if r.text[end] == '"' {
			text, err := strconv.Unquote(r.text[r.at : end+1])
			if err != nil {
				break
			}
			r.at = end + 1
			return text
		}
	}
	r.giveUp()
	return ""
}

// blockScalar reads "|" or ">", with or without "-", and moves to the next line's content.
func (r *quickReader) blockScalar(outer int) *Node {
	n := r.node(String)
	n.Quoted = true
	folded, strip := r.text[r.at] == '>', r.text[r.at+1] == '-'
	if r.at++; strip {
		r.at++
	}
	if !r.atLineEnd() || !r.breakLine() {
		return r.giveUp()
	}
	r.skipSpaces()
	indent := r.at - r.lineStart
	if indent <= max(outer, 0) || r.text[r.at] == '\n' || r.text[r.at] == '\t' {
		return r.giveUp()
	}
	n.Text = joinLines(r.indentedLines(indent), folded)
	if r.indent < 0 && r.padded {
		return r.giveUp()
	}
	if !strip {
		n.Text += "\n"
	}
	r.skipBlank()
	return n
}

// indentedLines reads the lines of a block scalar, without their indentation.
func (r *quickReader) indentedLines(indent int) []string {
	var lines []string
	for {
		r.skipSpaces()
		end := r.at + strings.IndexByte(r.text[r.at:], '\n')
		if r.at-r.lineStart < indent && r.at < end {
			return lines
		}
		lines = append(lines, r.text[min(r.lineStart+indent, end):end])
		if !r.breakLine() {
			return lines
		}
	}
}

// joinLines drops the empty lines at the end. Folding joins lines that start
// with no blank by a space, or by the empty lines between them.
func joinLines(lines []string, folded bool) string {
	var text strings.Builder
	breaks, foldable := 0, false
	for _, line := range lines {
		if line != "" {
			startsWithText := line[0] != ' ' && line[0] != '\t'
			if foldable && startsWithText {
				if breaks--; breaks == 0 {
					text.WriteByte(' ')
				}
			}
			text.WriteString(strings.Repeat("\n", breaks))
			text.WriteString(line)
			breaks, foldable = 0, folded && startsWithText
		}
		breaks++
	}
	return text.String()
}
