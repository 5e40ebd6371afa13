package figures

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/wug/wug/internal/table"
)

// datePattern splits a text, in capitals, into an optional weekday, three fields
// of a date with what is between them, and an optional time of day with its zone.
// A month, such as 2024-03, has no third field.
var datePattern = regexp.MustCompile(`^(?:(?:MON|TUE|WED|THU|FRI|SAT|SUN)[A-Z]*\.?,? )?` +
	dateField + `([-/. ,]{1,2})` + dateField + `(?:[-/. ,]{1,2}` + dateField + `)?` +
	`(?:(?:T|_|,? )(\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[AP]M)?) ?(Z|[A-Z]{3,5}|(?:UTC|GMT)?[-+]\d\d(?::?\d\d)?)?)?$`)

const dateField = `(?:(\d{1,4})(?:ST|ND|RD|TH)?|([A-Z]{3,9}))`

// compactDate is ISO 8601's basic format, for the years in which it is unlikely to be a count.
var compactDate = regexp.MustCompile(`^((?:19|20)\d\d)(\d\d)(\d\d)(?:T(\d\d)(\d\d)(\d\d)(Z?))?$`)

// fieldOrders are the orders in which people write a date. A column keeps to one.
var fieldOrders = [...]string{"ymd", "dmy", "mdy"}

// A date is a cell that can be read as one.
type date struct {
	// readings has the time on the writer's clock for each of fieldOrders, or zero if that order makes no sense of it.
	readings [len(fieldOrders)]time.Time
	zone     string // "" for none; else as in UTC+01:00, or an abbreviation as written
	offset   int    // seconds east of UTC
}

func (d date) valid() bool { return d.readings != date{}.readings }

// named reports whether the zone is an abbreviation, whose offset only a time zone database would know.
func (d date) named() bool { return d.zone != "" && !strings.HasPrefix(d.zone, "UTC") }

// parseDate reads a cell. The result is not valid if it is no date.
func parseDate(text string) (d date) {
	text = strings.ToUpper(strings.Join(strings.Fields(text), " "))
	if m := compactDate.FindStringSubmatch(text); m != nil {
		text = m[1] + "-" + m[2] + "-" + m[3]
		if m[4] != "" {
			text += "T" + m[4] + ":" + m[5] + ":" + m[6] + m[7]
		}
	}
	m := datePattern.FindStringSubmatch(text)
	if m == nil {
		return date{}
	}
	fields, separator := []string{m[1] + m[2], m[4] + m[5], m[6] + m[7]}, m[3]
	clock, okClock := timeOfDay(m[8])
	okZone := d.setZone(m[9])
	if !okClock || !okZone {
		return date{}
	}
	for i, day := range days(fields, separator) {
		if !day.IsZero() {
			d.readings[i] = day.Add(clock)
		}
	}
	return d
}

// days returns the day that the fields give in each of fieldOrders.
func days(fields []string, separator string) (readings [len(fieldOrders)]time.Time) {
	isWord := func(field string) bool { return field >= "A" }
	isYear := func(field string) bool { return len(field) == 4 && !isWord(field) }
	hasWord := slices.ContainsFunc(fields, isWord)
	var only time.Time // the reading of a spelling that leaves no doubt, which suits a column of any order
	switch a, b, c := fields[0], fields[1], fields[2]; {
	case c == "" && !hasWord && (separator != "-" && separator != "/" || len(a+b) != len("200601")): // 2024.1 is a number
	case c == "" && isYear(a):
		only = day(a, b, "1")
	case c == "" && isYear(b):
		only = day(b, a, "1")
	case c == "":
	case isYear(a):
		only = day(a, b, c)
	case isWord(a):
		only = day(c, a, b)
	case isWord(b):
		only = day(c, b, a)
	case isYear(c) || separator == "/" || len(a+b+c) == len("060102"): // 1.2.10 is a version
		return [...]time.Time{day(a, b, c), day(c, b, a), day(c, a, b)}
	}
	return [...]time.Time{only, only, only}
}

// day returns midnight of a day, or zero if the calendar has no such day.
func day(year, month, dayOfMonth string) time.Time {
	if month == "SEPT" {
		month = "SEP"
	}
	for _, layout := range []string{"2006 1 2", "06 1 2", "2006 Jan 2", "06 Jan 2", "2006 January 2", "06 January 2"} {
		if t, err := time.Parse(layout, year+" "+month+" "+dayOfMonth); err == nil && t.Year() >= 1000 {
			return t
		}
	}
	return time.Time{}
}

func timeOfDay(text string) (time.Duration, bool) {
	if text == "" {
		return 0, true
	}
	for _, layout := range []string{"15:04:05", "15:04", "3:04:05PM", "3:04PM"} {
		if t, err := time.Parse(layout, strings.ReplaceAll(text, " ", "")); err == nil {
			return t.Sub(time.Date(0, 1, 1, 0, 0, 0, 0, time.UTC)), true
		}
	}
	return 0, false
}

// setZone does not use time.Parse, which would consult the machine's own zone.
func (d *date) setZone(text string) (ok bool) {
	sign := strings.IndexAny(text, "+-")
	if sign < 0 {
		if d.zone = text; text == "Z" || text == "GMT" {
			d.zone = "UTC"
		}
		return true
	}
	digits := strings.ReplaceAll(text[sign+1:], ":", "") + "00"
	hours, _ := strconv.Atoi(digits[:2]) // datePattern matched digits
	minutes, _ := strconv.Atoi(digits[2:4])
	if d.zone, d.offset = "UTC", 3600*hours+60*minutes; d.offset != 0 {
		d.zone += text[sign:sign+1] + digits[:2] + ":" + digits[2:4]
	}
	if text[sign] == '-' {
		d.offset = -d.offset
	}
	return hours < 24 && minutes < 60
}

// A dateColumn is a column's cells, each read as a date if it can be.
type dateColumn struct {
	table *table.Table
	name  string
	texts []string
	dates []date
}

// times returns each row's seconds since 1970 on the clock of one zone, which is
// the rows' own if they share it, and otherwise UTC. Every date must be valid.
func (c dateColumn) times() (seconds []float64, zone string, err error) {
	order, err := c.fieldOrder()
	if err != nil {
		return nil, "", err
	}
	first, shared := c.dates[0], true
	for row, d := range c.dates {
		if d.zone == first.zone {
			continue
		}
		if shared = false; d.zone == "" || first.zone == "" || d.named() || first.named() {
			return nil, "", c.table.Place(row).Errorf("column %q holds %q and, at %s, %q, and how far apart their time zones are is unknown",
				c.name, c.texts[row], c.table.Place(0), c.texts[0]).
				Hintf("give every time its offset, as in 2024-03-01T14:30+01:00, or none")
		}
	}
	seconds, zone = make([]float64, len(c.dates)), first.zone
	for row, d := range c.dates {
		t := d.readings[order]
		if !shared {
			t, zone = t.Add(-time.Duration(d.offset)*time.Second), "UTC"
		}
		seconds[row] = secondsOf(t)
	}
	return seconds, zone, nil
}

func secondsOf(t time.Time) float64 { return float64(t.Unix()) + float64(t.Nanosecond())/1e9 }

// fieldOrder returns the index of the order that makes sense of every row. It
// is an error if none does, or if two do and they disagree.
func (c dateColumn) fieldOrder() (int, error) {
	const hint = "write dates as YYYY-MM-DD, in a spreadsheet by choosing that format before saving"
	var fitting []int
	longest := 0 // the most rows, from the top, that one order fits
	for order := range fieldOrders {
		row := slices.IndexFunc(c.dates, func(d date) bool { return d.readings[order].IsZero() })
		if longest = max(longest, row); row < 0 {
			fitting = append(fitting, order)
		}
	}
	if len(fitting) == 0 {
		return 0, c.table.Place(longest).Errorf("column %q holds %q, whose day and month are in another order than in the dates above it",
			c.name, c.texts[longest]).Hintf(hint)
	}
	for row, d := range c.dates {
		for _, order := range fitting[1:] {
			if one, other := d.readings[fitting[0]], d.readings[order]; !one.Equal(other) {
				return 0, c.table.Place(row).Errorf("column %q holds the ambiguous date %q, which may be %s or %s, and no other row settles it",
					c.name, c.texts[row], one.Format("2 January 2006"), other.Format("2 January 2006")).Hintf("%s; %s", hint, categoriesHint)
			}
		}
	}
	return fitting[0], nil
}

// isYearSpan reports whether a text is like the school year 2011-12.
func isYearSpan(text string) bool {
	if len(text) != len("2011-12") || text[4] != '-' && text[4] != '/' {
		return false
	}
	from, errFrom := strconv.Atoi(text[:4])
	to, errTo := strconv.Atoi(text[5:])
	return cmp.Or(errFrom, errTo) == nil && (from+1)%100 == to
}
