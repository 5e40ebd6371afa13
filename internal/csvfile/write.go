package csvfile

import (
	"bytes"
	"encoding/csv"
	"math"
	"strconv"
)

// Format returns rows as a CSV file.
func Format(rows [][]string) []byte {
	var b bytes.Buffer
	_ = csv.NewWriter(&b).WriteAll(rows) // a Buffer cannot fail
	return b.Bytes()
}

// FormatNumber returns the shortest text that reads back as v. NaN and the
// infinities give an empty cell, and zero has no sign.
func FormatNumber(v float64) string {
	switch {
	case math.IsNaN(v), math.IsInf(v, 0):
		return ""
	case v == 0:
		return "0"
	}
	return strconv.FormatFloat(v, 'g', -1, 64)
}
