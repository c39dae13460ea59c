package values

import (
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
)

const blanks = " \t"

type timestamp struct {
	text string
	time time.Time
	// leap is set on second 60, for which time holds second 59.
	leap bool
	// relaxed is set on the forms that YAML 1.1 allows and RFC 3339 does not.
	relaxed bool
	// zoneless is set on a time of day without a zone, which is read as UTC.
	zoneless bool
}

// parseTimestamp reads a date, or a date and time as RFC 3339 or YAML 1.1 has it.
func parseTimestamp(text string) (timestamp, *fault) {
	s := timestampScanner{scanner: scanner{text}, timestamp: timestamp{text: text}}
	s.scan()
	if s.failed || s.rest != "" {
		return timestamp{}, newFault(diag.CodeInvalidValue, "%s is not a timestamp", Show(text)).
			withHint(`write a date and time that exist, as "2024-01-15" or "2024-01-15T09:30:00Z"`)
	}
	return s.timestamp, nil
}

type timestampScanner struct {
	scanner
	timestamp
	failed bool
}

func (s *timestampScanner) scan() {
	year := s.field("", 4, 9999)
	month := s.field("-", 2, 12)
	day := s.field("-", 2, 31)
	var hour, minute, second, nanosecond int
	zone := time.UTC
	if s.rest != "" {
		if !s.skipAny("Tt") {
			s.require(s.takeAll(blanks) != "")
			s.relaxed = true
		}
		hour = s.field("", 2, 23)
		minute = s.field(":", 2, 59)
		second = s.field(":", 2, 60)
		nanosecond = s.fraction()
		zone = s.zone()
	}
	s.leap = second == 60
	s.time = time.Date(year, time.Month(month), day, hour, minute, min(second, 59), nanosecond, zone)
	s.require(s.time.Day() == day && int(s.time.Month()) == month)
	if utc := s.time.UTC(); s.leap {
		s.require(utc.Hour() == 23 && utc.Minute() == 59)
	}
}

func (s *timestampScanner) require(condition bool) {
	s.failed = s.failed || !condition
}

// field reads a number after its separator. YAML lets 1 stand for 01.
func (s *timestampScanner) field(separator string, width, greatest int) int {
	s.require(separator == "" || s.skipAny(separator))
	digits := s.digits()
	number, err := strconv.Atoi(digits)
	s.require(err == nil && number <= greatest && (len(digits) == width || width == 2 && len(digits) == 1))
	s.relaxed = s.relaxed || len(digits) < width
	return min(number, greatest)
}

func (s *timestampScanner) fraction() (nanoseconds int) {
	if s.skipAny(".") {
		digits := s.digits()
		s.relaxed = s.relaxed || digits == ""
		nanoseconds, _ = strconv.Atoi((digits + "000000000")[:9])
	}
	return nanoseconds
}

func (s *timestampScanner) zone() *time.Location {
	if s.rest == "" {
		s.relaxed, s.zoneless = true, true
		return time.UTC
	}
	s.relaxed = s.takeAll(blanks) != "" || s.relaxed
	if s.skipAny("Zz") {
		return time.UTC
	}
	west := strings.HasPrefix(s.rest, "-")
	minutes := 60 * s.field("+-", 2, 23)
	if s.rest == "" {
		s.relaxed = true
	} else {
		minutes += s.field(":", 2, 59)
	}
	if west {
		minutes = -minutes
	}
	return time.FixedZone("", 60*minutes)
}

// instant counts a leap second as the second after it, as Unix time does.
func (t timestamp) instant() time.Time {
	if t.leap {
		return t.time.Add(time.Second)
	}
	return t.time
}

// standard returns t as RFC 3339 has it.
func (t timestamp) standard() string {
	text := t.time.Format(time.RFC3339Nano)
	if t.leap {
		const seconds = len("2006-01-02T15:04:")
		return text[:seconds] + "60" + text[seconds+2:]
	}
	return text
}

// object has a float for $number outside the years 1678 to 2262, where Unix
// nanoseconds do not fit an integer.
func (t timestamp) object() *data.Map {
	instant := t.instant()
	var number any = instant.UnixNano()
	if instant.Before(time.Unix(0, math.MinInt64)) || instant.After(time.Unix(0, math.MaxInt64)) {
		number = float64(instant.Unix()) * float64(time.Second)
	}
	return data.NewMap(NumberKey, number, StringKey, t.standard(), OriginalKey, t.text)
}
