//go:build linux && (amd64 || arm64)

package trace

import (
	"bytes"
	"unsafe"

	"golang.org/x/sys/unix"
)

// bytesOf returns the memory of a value that holds no pointers.
func bytesOf[T any](value *T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(value)), unsafe.Sizeof(*value))
}

func readMemory(pid int, address uint64, into []byte) error {
	return moveMemory(unix.ProcessVMReadv, pid, address, into)
}

func moveMemory(move func(int, []unix.Iovec, []unix.RemoteIovec, uint) (int, error), pid int, address uint64, ours []byte) error {
	n, err := move(pid, []unix.Iovec{{Base: &ours[0], Len: uint64(len(ours))}},
		[]unix.RemoteIovec{{Base: uintptr(address), Len: len(ours)}}, 0)
	if err == nil && n < len(ours) {
		return unix.EFAULT
	}
	return err
}

// readPath reads a C string. It does so in aligned pieces, since the page after the
// string's end may not exist.
func (r *reporter) readPath(pid int, address uint64) (string, error) {
	const piece = 512
	for n := uint64(0); n < unix.PathMax; {
		end := min(n+piece-(address+n)%piece, unix.PathMax)
		if err := readMemory(pid, address+n, r.buffer[n:end]); err != nil {
			return "", err
		}
		if text, _, ended := bytes.Cut(r.buffer[:end], []byte{0}); ended {
			return string(text), nil
		}
		n = end
	}
	return "", unix.EFAULT // too long: the call fails, as it does for a bad address
}
