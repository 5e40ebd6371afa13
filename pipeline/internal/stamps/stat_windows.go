package stamps

import (
	"os"
	"unsafe"

	"golang.org/x/sys/windows"
)

// Of returns the stamp of a regular file, through any symbolic link.
func Of(path string) (Stamp, error) {
	f, err := os.Open(path)
	if err != nil {
		return Stamp{}, err
	}
	defer f.Close()
	handle := windows.Handle(f.Fd())
	var info windows.ByHandleFileInformation
	if err := windows.GetFileInformationByHandle(handle, &info); err != nil {
		return Stamp{}, err
	}
	if info.FileAttributes&windows.FILE_ATTRIBUTE_DIRECTORY != 0 {
		return Stamp{}, ErrNotFile
	}
	var basic struct { // FILE_BASIC_INFO
		_       [0]int64
		_, _, _ windows.Filetime
		changed windows.Filetime
		_, _    uint32
	}
	err = windows.GetFileInformationByHandleEx(handle, windows.FileBasicInfo, (*byte)(unsafe.Pointer(&basic)), uint32(unsafe.Sizeof(basic)))
	return Stamp{
		Size:     int64(info.FileSizeHigh)<<32 | int64(info.FileSizeLow),
		Modified: info.LastWriteTime.Nanoseconds(),
		Changed:  basic.changed.Nanoseconds(),
		Inode:    uint64(info.FileIndexHigh)<<32 | uint64(info.FileIndexLow),
	}, err
}
