// What Go needs of Windows and Wine 8.0 lacks. wine.sh installs this as
// bcryptprimitives.dll, which every Go program loads as it starts.
#include <windows.h>
#include <ntsecapi.h>
#include <winternl.h>

__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T size) { return RtlGenRandom(data, size); }

// os.RemoveAll tries FileDispositionInformationEx, and an older call if Windows
// answers that it has no such class. Wine answers "not implemented", and Go gives up.
static NTSTATUS NTAPI setInformation(HANDLE file, PIO_STATUS_BLOCK io, PVOID data, ULONG size, FILE_INFORMATION_CLASS class) {
	const NTSTATUS notImplemented = 0xC0000002, invalidClass = 0xC0000003;
	NTSTATUS status = NtSetInformationFile(file, io, data, size, class);
	return status == notImplemented ? invalidClass : status;
}

// DllMain puts setInformation in ntdll's table of exports, where Go looks it up.
// The table holds 32-bit offsets, so this library is linked to lie just above ntdll.
BOOL WINAPI DllMain(HINSTANCE self, DWORD reason, LPVOID reserved) {
	if (reason != DLL_PROCESS_ATTACH) return TRUE;
	BYTE *ntdll = (BYTE *)GetModuleHandleA("ntdll.dll");
	IMAGE_NT_HEADERS *headers = (void *)(ntdll + ((IMAGE_DOS_HEADER *)ntdll)->e_lfanew);
	IMAGE_EXPORT_DIRECTORY *exports = (void *)(ntdll + headers->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_EXPORT].VirtualAddress);
	DWORD *offsets = (void *)(ntdll + exports->AddressOfFunctions), old;
	BYTE *original = (BYTE *)GetProcAddress((HMODULE)ntdll, "NtSetInformationFile");
	for (DWORD i = 0; i < exports->NumberOfFunctions; i++) {
		if (ntdll + offsets[i] == original && VirtualProtect(&offsets[i], sizeof(DWORD), PAGE_READWRITE, &old)) {
			offsets[i] = (BYTE *)setInformation - ntdll;
		}
	}
	return TRUE;
}
