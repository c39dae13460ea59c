package values

import "strings"

// scanner takes a text apart from the front.
type scanner struct {
	rest string
}

// skipAny takes one byte if it is among those given.
func (s *scanner) skipAny(bytes string) bool {
	if s.rest == "" || strings.IndexByte(bytes, s.rest[0]) < 0 {
		return false
	}
	s.rest = s.rest[1:]
	return true
}

// takeAll takes bytes for as long as they are among those given.
func (s *scanner) takeAll(bytes string) string {
	start := s.rest
	s.rest = strings.TrimLeft(start, bytes)
	return start[:len(start)-len(s.rest)]
}

func (s *scanner) digits() string {
	return s.takeAll("0123456789")
}

func isDigits(text string) bool {
	s := scanner{text}
	return s.digits() != "" && s.rest == ""
}
