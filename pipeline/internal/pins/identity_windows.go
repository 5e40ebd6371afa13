package pins

import (
	"fmt"
	"os"
	"syscall"
)

// Identity differs for a new folder in the place of one that was moved away. The
// time of creation would not do: Windows hands it on to a name that is soon reused.
func Identity(dir string) string {
	f, err := os.Open(dir)
	if err != nil {
		return "0"
	}
	defer f.Close()
	var info syscall.ByHandleFileInformation
	if syscall.GetFileInformationByHandle(syscall.Handle(f.Fd()), &info) != nil {
		return "0"
	}
	return fmt.Sprint(uint64(info.FileIndexHigh)<<32 | uint64(info.FileIndexLow))
}
