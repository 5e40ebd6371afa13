package trace

import "golang.org/x/sys/unix"

const nativeArch = unix.AUDIT_ARCH_AARCH64

// olderMeanings is empty, since arm64 has only the calls that take a folder's descriptor.
func olderMeanings() map[uint32]meaning { return map[uint32]meaning{} }
