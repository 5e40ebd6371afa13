// Package nearly tells whether two texts are the same but for small differences
// in their numbers, in whatever format: CSV, JSON, LaTeX or a log.
package nearly

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"math"
	"strconv"
)

// Equal reports whether each number of now is within absolute + relative × |old|
// of its counterpart, and all else is the same byte for byte. Digits that are
// part of a word, as in p01, are text.
func Equal(old, now io.Reader, relative, absolute float64) (bool, error) {
	a, b := bufio.NewScanner(old), bufio.NewScanner(now)
	a.Split(words)
	b.Split(words)
	for {
		moreA, moreB := a.Scan(), b.Scan()
		if !moreA || !moreB {
			return moreA == moreB, errors.Join(a.Err(), b.Err())
		}
		if bytes.Equal(a.Bytes(), b.Bytes()) {
			continue
		}
		x, errX := strconv.ParseFloat(a.Text(), 64)
		y, errY := strconv.ParseFloat(b.Text(), 64)
		if within := math.Abs(y-x) <= absolute+float64(relative*math.Abs(x)); errX != nil || errY != nil || !within || math.IsInf(x, 0) {
			return false, nil
		}
	}
}

// words yields each run of the bytes that numbers and names are made of, and each other byte alone.
func words(data []byte, atEOF bool) (advance int, token []byte, err error) {
	const longest = 1024 // no number is longer, and a run of base64 must not fill the buffer
	n := 0
	for n < len(data) && n < longest && isWordByte(data[n]) {
		n++
	}
	if n == len(data) && (!atEOF || n == 0) {
		return 0, nil, nil
	}
	n = max(n, 1)
	return n, data[:n], nil
}

func isWordByte(b byte) bool {
	return '0' <= b && b <= '9' || 'a' <= b|0x20 && b|0x20 <= 'z' || b == '.' || b == '+' || b == '-' || b == '_' || b >= 0x80
}
